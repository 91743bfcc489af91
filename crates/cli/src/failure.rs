//! The one kind of error that the command has.

/// Why the command ends with status 1.
pub enum Failure {
    Shader(hachure::Error),
    Other(String),
    /// The user has been told already.
    Reported,
}

impl From<hachure::Error> for Failure {
    fn from(error: hachure::Error) -> Self {
        Self::Shader(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Shader(error) => error.fmt(f),
            Self::Other(message) => message.fmt(f),
            Self::Reported => Ok(()),
        }
    }
}
