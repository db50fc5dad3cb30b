//! Why a translation failed, and where.

use std::fmt;

/// Its text gives the word offset and the opcode, where the fault has a place in the input, and then the cause.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    place: Option<(usize, String)>,
    cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The first place that is given stays, since it is the most exact.
    pub(crate) fn at(mut self, word: usize, opcode: impl fmt::Display) -> Self {
        self.0.place.get_or_insert_with(|| (word, opcode.to_string()));
        self
    }
}

impl From<String> for Error {
    #[cold]
    fn from(cause: String) -> Self {
        Self(Box::new(Details { place: None, cause }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((word, opcode)) = &self.0.place {
            write!(out, "word {word}, {opcode}: ")?;
        }
        out.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

macro_rules! error {
    ($($cause:tt)*) => { $crate::error::Error::from(format!($($cause)*)) };
}

macro_rules! bail {
    ($($cause:tt)*) => { return Err(error!($($cause)*)) };
}

macro_rules! ensure {
    ($holds:expr, $($cause:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            bail!($($cause)*);
        }
    };
}
