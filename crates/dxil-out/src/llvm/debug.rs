//! The metadata that describes the source to a debugger: DWARF, in the shape that LLVM 3.7 gives it.

use super::{Function, Module, Node, NodeData, Value};

macro_rules! kinds {
    ($($kind:ident = $code:literal $name:literal: $fields:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            /// The code of its record, its name in a listing, and the fields of the record in their order.
            pub(super) fn row(self) -> (u32, &'static str, &'static str) {
                match self { $(Self::$kind => ($code, $name, $fields),)* }
            }
        }
    };
}

kinds! {
    Subrange = 13 "DISubrange": "count lowerBound",
    BasicType = 15 "DIBasicType": "tag name size align encoding",
    File = 16 "DIFile": "filename directory",
    DerivedType = 17 "DIDerivedType": "tag name file line scope baseType size align offset flags extraData",
    CompositeType = 18 "DICompositeType": "tag name file line scope baseType size align offset flags elements \
        runtimeLang vtableHolder templateParams identifier",
    SubroutineType = 19 "DISubroutineType": "flags types",
    CompileUnit = 20 "DICompileUnit": "language file producer isOptimized flags runtimeVersion splitDebugFilename \
        emissionKind enums retainedTypes subprograms globals imports dwoId",
    Subprogram = 21 "DISubprogram": "scope name linkageName file line type isLocal isDefinition scopeLine \
        containingType virtuality virtualIndex flags isOptimized function templateParams declaration variables",
    LexicalBlockFile = 23 "DILexicalBlockFile": "scope file discriminator",
    TemplateType = 25 "DITemplateTypeParameter": "name type",
    TemplateValue = 26 "DITemplateValueParameter": "tag name type value",
    LocalVariable = 28 "DILocalVariable": "tag scope name file line type arg flags",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Number(u64),
    True,
    Node(Option<Node>),
    /// A text, or none for an empty one.
    Text(Option<Node>),
}

impl From<u64> for Field {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Field {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Node> for Field {
    fn from(node: Node) -> Self {
        Self::Node(Some(node))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    /// The function, which also tells the file.
    pub scope: Node,
    /// The call from which the code was inlined.
    pub call: Option<Node>,
}

/// Some bits of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub offset: u64,
    pub size: u64,
}

/// What an [`Op::Note`](super::Op::Note) says of its operand.
#[derive(Clone, Copy)]
pub struct Note {
    /// `llvm.dbg.value`, or for an address `llvm.dbg.declare`.
    pub callee: Function,
    /// The zero that the former takes after the operand.
    pub offset: Option<Value>,
    pub variable: Node,
    pub piece: Node,
}

impl Module {
    /// The fields that are not named are zero or null.
    pub fn describe(&mut self, kind: Kind, fields: &[(&'static str, Field)]) -> Node {
        debug_assert!(
            fields
                .iter()
                .all(|(name, _)| kind.row().2.split(' ').any(|known| known == *name))
        );
        self.nodes.intern(NodeData::Description(kind, fields.into()))
    }

    pub fn text_field(&mut self, text: &str) -> Field {
        Field::Text(if text.is_empty() { None } else { self.text_node(text) })
    }

    pub fn list_field(&mut self, items: impl IntoIterator<Item = Node>) -> Field {
        Field::Node(self.list_node(items.into_iter().map(Some).collect::<Vec<_>>()))
    }
}
