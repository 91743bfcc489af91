//! The start of a file, checked once and then shared by every shader that starts so.

use std::sync::Arc;

use base::{Diagnostics, Interner, Span};
use ir::Stage;
use preprocess::{Checked, FrontEnd, Unit};

use crate::context::{Context, Progress};
use crate::tokens::Tokens;
use crate::{Options, dialect, parser};

/// The options, and the stage that holds unless a pragma names one.
pub type Setting = (Options, Option<Stage>);

pub struct Header {
    setting: Arc<Setting>,
    is_indexing: bool,
    /// Absent until the file has said anything.
    pub begun: Option<Begun>,
}

#[derive(Clone)]
pub struct Begun {
    pub progress: Progress,
    /// Where the version is stated, or should be.
    pub version_span: Span,
    pub warnings: Diagnostics,
}

impl FrontEnd for Header {
    type Setting = Setting;

    fn empty(setting: &Setting, _: Arc<Interner>, is_indexing: bool) -> Self {
        Self { setting: Arc::new(setting.clone()), is_indexing, begun: None }
    }
}

impl Checked for Header {
    fn extend(self: Arc<Self>, unit: Unit, interner: Arc<Interner>) -> Option<Arc<dyn Checked>> {
        // The version is settled by the first text that there is.
        if unit.tokens.len() == 1 && unit.directives.is_empty() {
            return Some(self);
        }
        let (options, assumed) = &*self.setting;
        let forced = assumed.filter(|_| options.glslang.forces_stage);
        let declared = forced.or_else(|| dialect::declared_stage(&unit, &interner));
        let mut warnings = Diagnostics::new(self.is_indexing);
        let progress = match &self.begun {
            Some(begun) if declared.is_some_and(|stage| stage != begun.progress.dialect.stage) => return None,
            Some(begun) => {
                warnings.repeat(&begun.warnings);
                begun.progress.clone()
            }
            None => Progress::new(options, declared.or(*assumed)?),
        };
        let has_place_for_version = unit.tokens.len() > 1 || self.begun.is_some();
        let mut cx = Context::new(progress, &interner, options, &mut warnings);
        let tokens = Tokens::new(&interner, unit);
        if !has_place_for_version {
            tokens.version_line()?;
        }
        let version_span = parser::parse_part(&mut cx, tokens, self.begun.as_ref().map(|it| it.version_span)).ok()?;
        let progress = cx.freeze();
        // A warning without a place is about one of the includer's directives, and would have had one.
        if warnings.has_errors() || warnings.iter().any(|warning| warning.span.is_none()) {
            return None;
        }
        Some(Arc::new(Self {
            setting: self.setting.clone(),
            is_indexing: self.is_indexing,
            begun: Some(Begun { progress, version_span, warnings }),
        }))
    }
}
