//! What a debugger needs to know of optimised code: the call that each instruction was inlined from, and the source's
//! variable that each local is a part of.

use base::{Arena, Handle, Name, Span};

use crate::{Builder, Function, Local, LocalData, Type};

base::handle! {
    pub struct Call;
    pub struct Variable;
}

/// It is recorded only for a module that is optimised with full debug information.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// Each comes after the call that it lies in.
    pub calls: Arena<Call, CallData>,
    pub variables: Arena<Variable, VariableData>,
}

/// A call that has been inlined.
#[derive(Clone, Debug)]
pub struct CallData {
    pub callee: Prototype,
    /// Where it stood, which may be [within](Call::of) another.
    pub span: Span,
}

/// A function as a debugger sees it. This outlives the function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub name: Name,
    pub span: Span,
    /// The result, then the parameters.
    pub types: Vec<Type>,
}

/// A variable of the source, or a part of one.
#[derive(Clone, Debug)]
pub struct VariableData {
    pub name: Name,
    /// Of the whole.
    pub ty: Type,
    /// The number of a parameter, counted from 1.
    pub argument: Option<u32>,
    /// The indices that lead from the whole to this part.
    pub path: Vec<u32>,
}

impl Call {
    /// No file reaches this position.
    const FIRST_END: u32 = 3 << 30;

    /// The same place, within this call. The call takes the room of the span's end, because every pass hands on spans,
    /// and so none has to know of calls.
    pub fn mark(self, span: Span) -> Span {
        Span::new(span.start, Self::FIRST_END + self.index() as u32)
    }

    /// The innermost call that the code at `span` was inlined from.
    pub fn of(span: Span) -> Option<Call> {
        let index = span.end.checked_sub(Self::FIRST_END)?;
        Some(Call::from_index(index as usize))
    }
}

impl Prototype {
    pub fn of(function: &Function) -> Self {
        let mut types = vec![function.result];
        types.extend(function.parameters.iter().map(|parameter| parameter.ty));
        Self { name: function.name.clone(), span: function.span, types }
    }
}

impl Builder<'_> {
    /// Makes `local` one of the source's variables, if it has a name and those are being recorded.
    pub fn describe_local(&mut self, local: Local, argument: Option<u32>) {
        let ty = self.pointee(local.into());
        let data = &mut self.function.locals[local];
        if let Some(provenance) = &mut self.module.provenance
            && !data.name.is_empty()
        {
            let variable = VariableData { name: data.name.clone(), ty, argument, path: Vec::new() };
            data.variable = Some(provenance.variables.push(variable));
        }
    }

    /// Makes `part` stand for what `path` leads to in the variable that `whole` stands for, if there is one.
    pub fn describe_part(&mut self, part: Local, whole: Local, path: &[u32]) {
        let LocalData { variable, span, .. } = self.function.locals[whole];
        if let (Some(provenance), Some(variable)) = (&mut self.module.provenance, variable) {
            let mut data = provenance.variables[variable].clone();
            data.path.extend_from_slice(path);
            self.function.locals[part].variable = Some(provenance.variables.push(data));
            self.function.locals[part].span = span;
        }
    }
}
