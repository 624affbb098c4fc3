//! Why a scene or a command was not accepted.

use std::fmt;

use ballroom_protocol::{BodyId, ErrorCode};

/// One step of the way from the top of a scene to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

/// A value that makes no sense, and where it is: `bodies[3].shape.circle: must be from 0.001 to 10000, but is -1`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    pub(crate) path: Vec<Step>,
    pub(crate) cause: String,
    /// Whether the value would do in a room with more space.
    is_full: bool,
}

impl Invalid {
    /// A fault in the value at hand.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), cause: cause.into(), is_full: false }
    }

    /// The room has no space for the value at hand.
    pub(crate) fn full(cause: impl Into<String>) -> Self {
        Self { is_full: true, ..Self::new(cause) }
    }

    /// The same fault, seen from the table that holds it under `key`.
    pub fn under(mut self, key: &str) -> Self {
        self.path.insert(0, Step::Key(key.to_owned()));
        self
    }

    /// The same fault, seen from the table that holds it as `key[index]`.
    pub fn under_item(self, key: &str, index: usize) -> Self {
        self.under_index(index).under(key)
    }

    pub(crate) fn under_index(mut self, index: usize) -> Self {
        self.path.insert(0, Step::Index(index));
        self
    }

    pub(crate) fn at(path: Vec<Step>, cause: String) -> Self {
        Self { path, ..Self::new(cause) }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.path.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => write!(formatter, "{}", key.escape_debug())?,
                Step::Key(key) => write!(formatter, ".{}", key.escape_debug())?,
                Step::Index(index) => write!(formatter, "[{index}]")?,
            }
        }
        let separator = if self.path.is_empty() { "" } else { ": " };
        write!(formatter, "{separator}{}", self.cause)
    }
}

/// Why a command did nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// For programs.
    pub code: ErrorCode,
    /// For people.
    pub message: String,
    /// Seconds until the same command would be accepted, if waiting helps.
    pub retry_after: Option<f32>,
}

impl Refusal {
    fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub(crate) fn no_such_body(id: BodyId) -> Self {
        Self::not_found(format!("there is no body {id}"))
    }

    pub(crate) fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Forbidden, message)
    }

    /// The sender has had their share.
    pub(crate) fn quota(message: impl Into<String>, retry_after: Option<f32>) -> Self {
        Self { retry_after, ..Self::new(ErrorCode::Quota, message) }
    }

    /// The room has no space for more.
    pub(crate) fn full(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Full, message)
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        if invalid.is_full { Self::full(invalid.cause) } else { Self::invalid(invalid.to_string()) }
    }
}
