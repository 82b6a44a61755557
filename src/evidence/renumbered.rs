//! The same evidence in the ids of another version of the program. There is none of code that has changed.

use super::{Site, Unseen};
use crate::resolve::Renumbering;

impl Site {
    pub fn renumbered(self, new: &Renumbering) -> Option<Self> {
        let field = self.field.map_or(Some(None), |field| new.field(field).map(Some))?;
        Some(Self { file: new.file(self.file)?, field, ..self })
    }
}

impl Unseen {
    pub fn renumbered(self, new: &Renumbering) -> Option<Self> {
        Some(match self {
            Self::Method(method) => Self::Method(new.method(method)?),
            Self::Lambda(method, node) => Self::Lambda(new.method(method)?, node),
            Self::Instance(class) => Self::Instance(new.class(class)?),
            Self::Callbacks(class) => Self::Callbacks(new.class(class)?),
            Self::Class(class) => Self::Class(new.class(class)?),
            Self::Bean(class) => Self::Bean(new.class(class)?),
            Self::Named(_) | Self::Reflection(_) | Self::Application | Self::Requests(_) => self,
        })
    }
}
