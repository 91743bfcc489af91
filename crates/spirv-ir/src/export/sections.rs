//! The words of a module, which are written to many places at once and joined at the end.

use spirv::{AddressingModel, Capability, MemoryModel, Op, push_string};

use super::requirements::Declarations;

/// In bytes, with room for the other operands of any instruction that holds one.
pub const LONGEST_STRING: usize = 4 * 65_000;

/// The words of one part of a module.
#[derive(Default)]
pub struct Section(pub Vec<u32>);

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Self(Vec::with_capacity(words))
    }

    /// Appends an instruction, whose operands come in two slices so that no caller need join them.
    #[inline]
    pub fn push(&mut self, op: Op, first: &[u32], rest: &[u32]) {
        let length = 1 + first.len() + rest.len();
        if self.0.capacity() - self.0.len() < length {
            self.0.reserve(length.max(240));
        }
        // A count that does not fit becomes 0, which makes the finished module an error.
        let head = u32::from(u16::try_from(length).unwrap_or(0)) << 16 | op.0;
        // Most instructions are too short to be worth a call of `memcpy`.
        match (first, rest) {
            (&[a, b], &[]) => self.0.extend([head, a, b]),
            (&[a, b], &[c]) => self.0.extend([head, a, b, c]),
            (&[a, b], &[c, d]) => self.0.extend([head, a, b, c, d]),
            _ => self.0.extend([head].iter().chain(first).chain(rest).copied()),
        }
    }

    /// Appends an instruction whose last operand is `text`, cut short if it does not fit.
    pub fn push_text(&mut self, op: Op, first: &[u32], text: &str) {
        let start = self.0.len();
        self.push(op, first, &[]);
        push_string(&mut self.0, &text[..text.floor_char_boundary(LONGEST_STRING)]);
        self.0[start] = ((self.0.len() - start) as u32) << 16 | op.0;
    }
}

/// The parts of a module, in the order that SPIR-V wants. Any of them may grow at any time.
#[derive(Default)]
pub struct Sections {
    pub imports: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub strings: Section,
    pub names: Section,
    pub processes: Section,
    pub annotations: Section,
    pub declarations: Section,
    pub functions: Section,
}

impl Sections {
    /// All the words after the header. The capabilities and extensions come first, though they are known last.
    pub fn join(self, needs: &Declarations) -> Vec<u32> {
        let Self { imports, entry_points, modes, strings, names, processes, annotations, declarations, functions } =
            self;
        let rest = [entry_points, modes, strings, names, processes, annotations, declarations, functions];
        let mut head = Section::with_capacity(64 + rest.iter().map(|section| section.0.len()).sum::<usize>());
        for capability in &needs.capabilities {
            head.push(Op::Capability, &[capability.0], &[]);
        }
        for extension in &needs.extensions {
            head.push_text(Op::Extension, &[], extension);
        }
        let has = |capability| needs.capabilities.contains(&capability);
        let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let memory = if has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        head.0.extend(imports.0);
        head.push(Op::MemoryModel, &[addressing.0, memory.0], &[]);
        for section in rest {
            head.0.extend(section.0);
        }
        head.0
    }
}
