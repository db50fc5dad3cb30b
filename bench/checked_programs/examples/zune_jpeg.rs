//! Decodes each file.

use checked_programs::{inputs, report};

fn main() {
    for image in inputs() {
        report(&zune_jpeg::JpegDecoder::new(&image[..]).decode().expect("it is a JPEG image"));
    }
}
