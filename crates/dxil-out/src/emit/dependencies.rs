//! The tables of which inputs of a stage may reach which of its outputs.
//!
//! The runtime uses them to find what differs between the views of a multiview draw. These say that whatever is read may
//! reach whatever is written, which is never wrong.

use ir::Stage;

use crate::pipeline::Shader;
use crate::signature::{Element, Side};

/// The scalars of a signature, or of one stream of it, numbered by row and then by column.
#[derive(Clone, Default)]
pub struct Scalars {
    /// Up to the last that an element takes.
    pub count: u32,
    /// A bit for each that the code reads or writes.
    used: u128,
}

impl Scalars {
    fn of<'a>(elements: impl Iterator<Item = &'a Element>) -> Self {
        let mut scalars = Self::default();
        for element in elements {
            let Some((first, column)) = element.place else { continue };
            for row in first..first + element.rows {
                scalars.count = scalars.count.max(4 * row + column + element.columns);
                scalars.used |= u128::from(element.used) << (4 * row + column);
            }
        }
        scalars
    }

    pub fn rows(&self) -> u32 {
        self.count.div_ceil(4)
    }

    /// Those that are used, as words.
    pub fn mask(&self) -> impl Iterator<Item = u32> {
        (0..self.count.div_ceil(32)).map(|word| (self.used >> (32 * word)) as u32)
    }

    /// For each of the first `count` of these, the mask of the `outputs` that it reaches.
    pub fn reach(&self, count: u32, outputs: &Self) -> impl Iterator<Item = u32> {
        (0..count).flat_map(move |input| {
            outputs
                .mask()
                .map(move |word| if self.used >> input & 1 == 1 { word } else { 0 })
        })
    }
}

pub struct Dependencies {
    stage: Stage,
    pub has_views: bool,
    pub inputs: Scalars,
    pub streams: [Scalars; 4],
    pub patch: Scalars,
}

impl Dependencies {
    pub fn of(shader: &Shader, has_views: bool) -> Self {
        let signatures = &shader.signatures;
        Self {
            stage: shader.stage(),
            has_views,
            inputs: Scalars::of(signatures[Side::Input].iter()),
            streams: [0, 1, 2, 3]
                .map(|stream| Scalars::of(signatures[Side::Output].iter().filter(|it| it.stream == stream))),
            patch: Scalars::of(signatures[Side::Patch].iter()),
        }
    }

    pub fn writes_patch(&self) -> bool {
        matches!(self.stage, Stage::TessellationControl | Stage::Mesh)
    }

    /// As the module has them.
    pub fn words(&self) -> Vec<u32> {
        let mut words = vec![self.inputs.count];
        let streams = &self.streams[..if self.stage == Stage::Geometry { 4 } else { 1 }];
        for outputs in streams.iter().chain(self.writes_patch().then_some(&self.patch)) {
            words.push(outputs.count);
            if self.has_views {
                words.extend(outputs.mask());
            }
            words.extend(self.inputs.reach(self.inputs.count, outputs));
        }
        if self.stage == Stage::TessellationEvaluation {
            words.push(self.patch.count);
            words.extend(self.patch.reach(self.patch.count, &self.streams[0]));
        }
        words
    }
}
