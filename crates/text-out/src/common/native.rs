//! The operations that only one target has. Its passes emit them as rows of its table, and its printer spells the rows.
//!
//! The IR holds a row's number and nothing of its text, so no name or string of a shader's can become a template.

/// Declares an enum with a variant for each row: its effect, and then its [`Form`](super::Form).
macro_rules! natives {
    ($(#[$meta:meta])* pub enum $table:ident { $($(#[$row_meta:meta])* $row:ident = $effect:ident, $form:expr;)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $table {
            $($(#[$row_meta])* $row,)*
        }

        impl $table {
            const ROWS: &[Self] = &[$(Self::$row,)*];
            const DATA: &[ir::NativeData] =
                &[$(ir::NativeData { name: stringify!($row), effect: ir::Effect::$effect },)*];

            pub fn of(row: ir::Native) -> Self {
                Self::ROWS[usize::from(row.0)]
            }

            pub fn emit(self, b: &mut ir::Builder<'_>, ty: ir::Type, operands: &[ir::Value]) -> ir::Value {
                b.module.natives = Self::DATA;
                b.push(ir::Op::Native(ir::Native(self as u16)), ty, operands).into()
            }

            pub fn form(self) -> $crate::common::Form {
                match self {
                    $(Self::$row => $form,)*
                }
            }
        }
    };
}
pub(crate) use natives;
