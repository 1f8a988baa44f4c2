use privet_classify::ClassifyError;
use privet_model::AddressError;
use privet_outbound::OutboundError;
use privet_store::StoreError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is fit to show to the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    /// It was there once, or never.
    #[error("{0}")]
    NotFound(String),
    #[error("this browser is not paired with Privet, or may not do that")]
    Denied,
    #[error("Privet is busy; try again in a moment")]
    Busy,
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Classify(#[from] ClassifyError),
    #[error(transparent)]
    Outbound(#[from] OutboundError),
}

impl Error {
    pub fn invalid(message: impl ToString) -> Self {
        Self::Invalid(message.to_string())
    }

    /// For the log, which may not hold the message.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid input",
            Self::NotFound(_) => "not found",
            Self::Denied => "denied",
            Self::Busy => "busy",
            Self::Failed(_) => "failed",
            Self::Store(_) => "database or file",
            Self::Classify(_) => "classifier",
            Self::Outbound(_) => "request",
        }
    }

    /// For a task that has panicked. The log says where.
    pub fn panicked() -> Self {
        Self::failed(
            "something went wrong inside Privet. Try again, and if it keeps happening, report it with the file privet.log \
            from the data folder, which holds nothing that you read (`privet doctor --report`)",
        )
    }

    pub fn failed(message: impl ToString) -> Self {
        Self::Failed(message.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<AddressError> for Error {
    fn from(error: AddressError) -> Self {
        Self::invalid(error)
    }
}
