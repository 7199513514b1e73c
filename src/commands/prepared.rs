//! Arguments that cost too much to convert for each event, such as regexes and zones.

use std::any::Any;
use std::fmt::Debug;

use crate::json::Literal;

/// A type that is made once from a constant, and otherwise whenever its argument changes.
pub trait Prepare: Clone + Debug + Send + Sync + 'static {
    /// What is wrong with an argument that cannot be prepared, in words that do not show it.
    const REFUSAL: &'static str;
    /// Whether a bad constant is a spec error, not just a warning.
    const IS_VITAL: bool = true;

    /// An error may say more about what is wrong.
    fn from_spec(constant: &Literal) -> Result<Self, Option<String>>;

    fn from_event(value: &Literal) -> Option<Self> {
        Self::from_spec(value).ok()
    }

    /// The words that it takes, if they can be listed.
    fn choices() -> Vec<String> {
        Vec::new()
    }
}

/// A [`Prepare`] type with its name forgotten.
pub trait Prepared: Any + Debug + Send + Sync {
    fn duplicate(&self) -> Box<dyn Prepared>;
}

impl<T: Prepare> Prepared for T {
    fn duplicate(&self) -> Box<dyn Prepared> {
        Box::new(self.clone())
    }
}

/// How one parameter is prepared: the items of [`Prepare`], as data.
#[derive(Clone, Copy, Debug)]
pub struct Preparation {
    pub refusal: &'static str,
    pub is_vital: bool,
    pub from_spec: FromSpec,
    pub choices: fn() -> Vec<String>,
}

type FromSpec = fn(&Literal) -> Result<Box<dyn Prepared>, Option<String>>;

impl Preparation {
    pub const fn of<T: Prepare>() -> Self {
        let from_spec: FromSpec = |constant| Ok(Box::new(T::from_spec(constant)?));
        Self { refusal: T::REFUSAL, is_vital: T::IS_VITAL, from_spec, choices: T::choices }
    }
}

/// Declares an enum that is prepared from one of a few words.
macro_rules! words {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident, $refusal:literal { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant),+ }

        impl $crate::commands::Prepare for $name {
            const REFUSAL: &'static str = $refusal;

            fn from_spec(word: &$crate::json::Literal) -> Result<Self, Option<String>> {
                match &*word.text() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(None),
                }
            }

            fn choices() -> Vec<String> {
                vec![$($word.to_owned()),+]
            }
        }
    };
}
pub(super) use words;
