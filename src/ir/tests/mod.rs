mod misuse;
mod reads;
mod scene;
mod sweep;
