//! What a command can come to. Nothing here holds a value from an event, so all of it is safe to print.

use crate::binding::WriteError;
use crate::calendar::TimeError;
use crate::event::AttributeError;
use crate::json::Kind;
use crate::path::Obstacle;
use crate::pseudonym::FakeError;

pub type Outcome = Result<(), Setback>;

/// Why a command left a place as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setback {
    /// There was nothing to do, and even `--strict` finds no fault in that.
    Needless(&'static str),
    /// The argument at this position is absent.
    Absent(usize),
    Skipped(&'static str),
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cause: Cause,
    /// The position of the argument at fault, if one is.
    pub argument: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("expected {wanted}, found {found}")]
    Type { wanted: &'static str, found: Kind },
    /// The command cannot work on this value.
    #[error("{0}")]
    Value(&'static str),
    /// The command cannot work with these arguments, whatever value it is given to work on.
    #[error("{0}")]
    Arguments(&'static str),
    #[error("the value is absent")]
    Absent,
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error(transparent)]
    Fake(#[from] FakeError),
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    #[error(transparent)]
    Attribute(#[from] AttributeError),
    /// Where a script stopped, and why. Only its own `throw` can put a value here.
    #[error("{0}")]
    Script(Box<str>),
}

impl Cause {
    pub const NOT_IN_PAYLOAD: Self = Self::Arguments("the path must lie under `$.data`");
    pub const NOT_A_MEMBER: Self = Self::Arguments("the path must end in a name under `$.data`");

    /// A failure that is the fault of the argument at `position`.
    pub fn blaming(self, position: usize) -> Setback {
        Setback::Failed(Failure { cause: self, argument: Some(position) })
    }
}

impl<T: Into<Cause>> From<T> for Setback {
    fn from(cause: T) -> Self {
        Self::Failed(Failure { cause: cause.into(), argument: None })
    }
}

impl Setback {
    pub const TOMBSTONE: Self = Self::Needless("the event is a tombstone");

    /// What it comes to when the target at `position` is not written.
    pub fn of_write(error: WriteError, position: usize) -> Self {
        match error {
            WriteError::Exists => Self::Skipped("the target exists"),
            WriteError::NoMatch => Self::Absent(position),
            WriteError::Obstacle(obstacle) => Cause::from(obstacle).blaming(position),
            WriteError::Attribute(error) => Cause::from(error).blaming(position),
        }
    }
}

/// Fails unless the arguments keep a rule.
pub(super) fn require(holds: bool, rule: &'static str) -> Result<(), Cause> {
    if holds { Ok(()) } else { Err(Cause::Arguments(rule)) }
}
