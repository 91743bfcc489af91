//! The notation in which built-in functions are declared. It is parsed while the compiler is compiled.
//!
//! `"T* (T*, T*, ? out uint) real"` is a result, the parameters, and the [`Domain`] of `T`. A `?` makes the parameters
//! from there on optional, and a parameter may be `out`, `inout` or `ref`. A type is an element and then a shape:
//!
//! | Element | | Shape | |
//! |---|---|---|---|
//! | `void`, `bool`, `int`, `uint`, `float`, `half`, `double`, `long`, `ulong`, `short`, `ushort`, `char` | itself | nothing, `2`, `3`, `4` | a scalar or vector |
//! | `T` | one scalar type throughout | `*` | any one shape throughout |
//! | `U` | a second one, from any domain | `#` | any one scalar or vector shape throughout |
//! | `@x` | the type that [`Rules::named`](crate::Rules::named) gives for `x` | `<ab>` | a matrix of `a` vectors with `b` lanes; `<a>` is a vector. Each is a digit, or a variable from `a` to `c` |
//! | | | `$x` | the lanes that [`Rules::lanes`](crate::Rules::lanes) gives for `x`; with none, the parameter is left out |

use ir::Scalar;

use crate::{Direction, Type};

const MAX_PARAMETERS: usize = 15;

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub(crate) result: Pattern,
    parameters: [Pattern; MAX_PARAMETERS],
    count: u8,
    pub(crate) domain: Domain,
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain(u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    pub direction: Direction,
    pub is_optional: bool,
    pub element: Element,
    pub shape: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Void,
    Fixed(Scalar),
    Variable(u8),
    Named(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A scalar; after a named element, that type's own shape.
    Bare,
    Lanes(u8),
    Any,
    Flat,
    /// The characters between the angle brackets.
    Vector(u8),
    Matrix(u8, u8),
    Given(u8),
}

impl Domain {
    /// All but the small floats, which are widened before anything is computed.
    pub const ANY: Domain = Domain((1 << Scalar::BF16 as u32) - 1);

    pub fn contains(self, scalar: Scalar) -> bool {
        self.0 >> scalar as u32 & 1 == 1
    }

    const fn of(mut scalars: &[Scalar]) -> Domain {
        let mut bits = 0;
        while let [scalar, rest @ ..] = scalars {
            bits = bits | 1 << *scalar as u32;
            scalars = rest;
        }
        Domain(bits)
    }

    const fn named(name: &[u8]) -> Domain {
        use Scalar::*;
        match name {
            b"" => Self::ANY,
            b"number" => Domain(Self::ANY.0 & !Self::of(&[Bool]).0),
            b"floating" => Self::of(&[F16, F32, F64]),
            b"real" => Self::of(&[F16, F32]),
            b"integer" => Self::of(&[I8, U8, I16, U16, I32, U32, I64, U64]),
            b"signed" => Self::of(&[I8, I16, I32, I64, F16, F32, F64]),
            b"unsigned" => Self::of(&[U8, U16, U32, U64]),
            b"atomic" | b"wide" => Self::of(&[I32, U32, I64, U64]),
            b"bytes" => Self::of(&[I8, U8]),
            b"shorts" => Self::of(&[I16, U16]),
            b"word" => Self::of(&[I32, U32, F32]),
            b"halfword" => Self::of(&[I16, U16, F16]),
            _ => panic!("unknown domain"),
        }
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    const fn eat(&mut self, wanted: u8) -> bool {
        let found = matches!(self.0, [first, ..] if *first == wanted);
        if found {
            self.next();
        }
        found
    }

    const fn next(&mut self) -> u8 {
        let [first, rest @ ..] = self.0 else { panic!("the signature ends early") };
        self.0 = rest;
        *first
    }

    const fn word(&mut self) -> &'a [u8] {
        while self.eat(b' ') {}
        let mut length = 0;
        while length < self.0.len() && self.0[length].is_ascii_alphabetic() {
            length += 1;
        }
        let (word, rest) = self.0.split_at(length);
        self.0 = rest;
        word
    }

    const fn pattern(&mut self, is_optional: bool) -> Pattern {
        let (direction, word) = match self.word() {
            b"out" => (Direction::Out, self.word()),
            b"inout" => (Direction::InOut, self.word()),
            b"ref" => (Direction::Reference, self.word()),
            word => (Direction::In, word),
        };
        let element = match word {
            b"void" => Element::Void,
            b"bool" => Element::Fixed(Scalar::Bool),
            b"int" => Element::Fixed(Scalar::I32),
            b"uint" => Element::Fixed(Scalar::U32),
            b"char" => Element::Fixed(Scalar::I8),
            b"short" => Element::Fixed(Scalar::I16),
            b"ushort" => Element::Fixed(Scalar::U16),
            b"long" => Element::Fixed(Scalar::I64),
            b"ulong" => Element::Fixed(Scalar::U64),
            b"half" => Element::Fixed(Scalar::F16),
            b"float" => Element::Fixed(Scalar::F32),
            b"double" => Element::Fixed(Scalar::F64),
            b"T" => Element::Variable(0),
            b"U" => Element::Variable(1),
            b"" if self.eat(b'@') => Element::Named(self.next()),
            _ => panic!("unknown element"),
        };
        Pattern { direction, is_optional, element, shape: self.form() }
    }

    const fn form(&mut self) -> Form {
        let (form, length) = match *self.0 {
            [lanes @ b'1'..=b'4', ..] => (Form::Lanes(lanes - b'0'), 1),
            [b'*', ..] => (Form::Any, 1),
            [b'#', ..] => (Form::Flat, 1),
            [b'$', name, ..] => (Form::Given(name), 2),
            [b'<', lanes, b'>', ..] => (Form::Vector(lanes), 3),
            [b'<', vectors, lanes, b'>', ..] => (Form::Matrix(vectors, lanes), 4),
            _ => (Form::Bare, 0),
        };
        self.0 = self.0.split_at(length).1;
        form
    }
}

impl Signature {
    /// Panics on a mistake, so call it for a constant or a static.
    pub const fn parse(text: &str) -> Signature {
        let mut cursor = Cursor(text.as_bytes());
        let result = cursor.pattern(false);
        assert!(cursor.eat(b' ') && cursor.eat(b'('), "expected the parameters");
        let mut parameters = [result; MAX_PARAMETERS];
        let mut count = 0;
        let mut is_optional = false;
        while !cursor.eat(b')') {
            assert!(count == 0 || cursor.eat(b',') && cursor.eat(b' '), "expected a comma");
            is_optional |= cursor.eat(b'?');
            parameters[count] = cursor.pattern(is_optional);
            count += 1;
        }
        Signature { result, parameters, count: count as u8, domain: Domain::named(cursor.word()) }
    }

    /// The signature for a reader. `T` stands for a type of any size, and `named` gives the words for the `@`s.
    pub fn describe(&self, name: &str, spell: impl Fn(Type) -> String, named: impl Fn(u8) -> &'static str) -> String {
        let is_generic =
            |it: &Pattern| matches!((it.element, it.shape), (Element::Variable(0), Form::Any | Form::Flat));
        let has_sizes = is_generic(&self.result) || self.parameters().iter().any(is_generic);
        let describe = |pattern: &Pattern| {
            let element = match pattern.element {
                Element::Void => "void".to_owned(),
                Element::Fixed(scalar) => spell(Type::of(scalar)),
                Element::Variable(0) => "T".to_owned(),
                Element::Variable(_) => "U".to_owned(),
                Element::Named(letter) => named(letter).to_owned(),
            };
            let ty = match (pattern.element, pattern.shape) {
                (Element::Fixed(scalar), Form::Lanes(lanes)) => spell(Type::vector(scalar, lanes.into())),
                (Element::Variable(0), Form::Bare) if has_sizes => "scalar".to_owned(),
                (Element::Variable(_), Form::Any | Form::Flat) | (_, Form::Bare) => element,
                (_, Form::Lanes(lanes)) => format!("{element}<{lanes}>"),
                (_, Form::Matrix(vectors, lanes)) => {
                    format!("{element}<{}x{}>", char::from(vectors), char::from(lanes))
                }
                _ => format!("{element}<n>"),
            };
            match pattern.direction {
                Direction::In if pattern.is_optional => format!("optional {ty}"),
                Direction::In => ty,
                Direction::Out => format!("out {ty}"),
                Direction::InOut | Direction::Reference => format!("inout {ty}"),
            }
        };
        let parameters: Vec<String> = self.parameters().iter().map(describe).collect();
        format!("{} {name}({})", describe(&self.result), parameters.join(", "))
    }

    pub(crate) fn parameters(&self) -> &[Pattern] {
        &self.parameters[..self.count.into()]
    }
}
