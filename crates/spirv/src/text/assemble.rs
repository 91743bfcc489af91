//! The assembler. It writes the words that spirv-as writes, but for the generator's number.

use base::{FileId, HashMap, HashSet, Result, SourceMap, limits};

use super::context::Context;
use super::lexer::{Lexer, Token, string_length};
use super::number::NumberType;
use crate::grammar::{Category, Entry, Quantity, Slot};
use crate::{Header, Kind, Module, Op, Version, flags, push_string};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AssembleOptions {
    /// Without one, the version is that of a `; Version:` comment at the top, or else 1.6.
    pub version: Option<Version>,
    /// Whether `%7` is id 7. Other names fill the gaps.
    pub preserve_numeric_ids: bool,
}

pub fn assemble(sources: &SourceMap, file: FileId, options: &AssembleOptions) -> Result<Module> {
    let file = &sources[file];
    let lexer = Lexer::new(file);
    let preserved = if options.preserve_numeric_ids {
        numeric_ids(lexer.clone())
    } else {
        HashSet::default()
    };
    let named = HashMap::with_capacity_and_hasher((file.text.len() / 48).min(1 << 16), Default::default());
    let mut assembler = Assembler {
        lexer,
        ids: Ids { named, preserved, last_fresh: 0, bound: 1 },
        context: Context::default(),
        words: Vec::with_capacity(file.text.len() / 8),
        start: 0,
        opcode: Token::default(),
        result: None,
        raw: false,
        string: String::new(),
    };
    while !assembler.lexer.next.text.is_empty() {
        assembler.instruction()?;
    }
    let version = options
        .version
        .or_else(|| declared_version(&file.text))
        .unwrap_or(Version::V1_6);
    Module::new(Header { version, generator: 0, bound: assembler.ids.bound, schema: 0 }, assembler.words)
}

fn declared_version(text: &str) -> Option<Version> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    let version = comments.find_map(|comment| comment.trim_start().strip_prefix("Version:"))?;
    let minor = version.trim_start().strip_prefix("1.")?.parse().ok()?;
    Some(Version { major: 1, minor }).filter(|&version| version <= Version::V1_6)
}

fn numeric_ids(mut lexer: Lexer<'_>) -> HashSet<u32> {
    let words = std::iter::repeat_with(|| lexer.take().text).take_while(|word| !word.is_empty());
    words
        .filter_map(|word| word.strip_prefix('%')?.parse().ok())
        .filter(|&id| id != 0)
        .collect()
}

/// Numbers names in the order in which they are encoded.
struct Ids<'a> {
    named: HashMap<&'a str, u32>,
    preserved: HashSet<u32>,
    last_fresh: u32,
    bound: u32,
}

impl<'a> Ids<'a> {
    fn number(&mut self, token: Token<'a>) -> Result<u32> {
        let vacancy = match self.named.entry(token.text) {
            std::collections::hash_map::Entry::Occupied(known) => return Ok(*known.get()),
            std::collections::hash_map::Entry::Vacant(vacancy) => vacancy,
        };
        let is_name = |name: &&str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let name = token
            .text
            .strip_prefix('%')
            .filter(is_name)
            .ok_or_else(|| token.expected("an id such as `%a`"))?;
        let id = name.parse().ok().filter(|id| self.preserved.contains(id)).unwrap_or_else(|| {
            self.last_fresh += 1;
            while self.preserved.contains(&self.last_fresh) {
                self.last_fresh += 1;
            }
            self.last_fresh
        });
        self.bound = self.bound.max(id.saturating_add(1));
        limits::ID_BOUND.check(self.bound as usize, token.span())?;
        Ok(*vacancy.insert(id))
    }
}

struct Assembler<'a> {
    lexer: Lexer<'a>,
    ids: Ids<'a>,
    context: Context,
    words: Vec<u32>,
    /// Where the operands of the current instruction start in `words`.
    start: usize,
    opcode: Token<'a>,
    /// The current instruction's result, until it is encoded.
    result: Option<Token<'a>>,
    /// Whether the current instruction has had an immediate such as `!7`, after which the grammar no longer applies.
    raw: bool,
    /// Room to unescape a string in.
    string: String,
}

impl<'a> Assembler<'a> {
    fn instruction(&mut self) -> Result<()> {
        if self.lexer.next.text.starts_with('!') && self.lexer.at_operand() {
            return self.raw_operands();
        }
        self.result = None;
        if self.lexer.at_result() {
            self.result = Some(self.lexer.take());
            let _equals = self.lexer.take();
        }
        let opcode = self.lexer.take();
        let entry = Op::from_name(opcode.text)
            .and_then(Op::entry)
            .ok_or_else(|| opcode.expected("an instruction"))?;
        match (self.result, entry.has_result()) {
            (Some(result), false) => return Err(result.error(format!("{} has no result", opcode.text))),
            (None, true) => return Err(opcode.error(format!("{0} needs a result, as in `%a = {0}`", opcode.text))),
            _ => {}
        }
        self.words.push(0);
        (self.start, self.opcode, self.raw) = (self.words.len(), opcode, false);
        let extended = matches!(Op(entry.number), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        self.slots(if extended { &entry.operands()[..4] } else { entry.operands() })?;
        if self.raw {
            self.raw_operands()?;
        }
        let length = u16::try_from(self.words.len() - self.start + 1);
        let length = length.map_err(|_| opcode.error("an instruction cannot be longer than 65535 words"))?;
        self.words[self.start - 1] = u32::from(length) << 16 | entry.number;
        self.context.record(entry, &self.words[self.start..]);
        Ok(())
    }

    fn slots(&mut self, slots: &[Slot]) -> Result<()> {
        for slot in slots {
            if slot.quantity == Quantity::One || self.lexer.at_operand() {
                self.operand(slot.kind)?;
            }
            while slot.quantity == Quantity::Many && !self.raw && self.lexer.at_operand() {
                self.operand(slot.kind)?;
            }
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<()> {
        if let Some(result) = self.result.take_if(|_| kind == Kind::IdResult) {
            return self.id(result);
        }
        if self.raw {
            return Ok(());
        }
        if let Some(halves) = kind.halves() {
            for half in halves {
                self.operand(half)?;
            }
            return Ok(());
        }
        if !self.lexer.at_operand() {
            return Err(self
                .opcode
                .error(format!("{} lacks an operand: {}", self.opcode.text, kind.table().name)));
        }
        let token = self.lexer.take();
        self.raw = token.text.starts_with('!');
        match (kind, kind.table().category) {
            _ if self.raw => self.raw_operand(token),
            (_, Category::Id) => self.id(token),
            (_, Category::ValueEnum) => self.entry(enumerant(kind, token.text, token)?, 0),
            (_, Category::BitEnum) => self.mask(kind, token),
            (Kind::LiteralString, _) => self.string(token),
            (Kind::LiteralFloat, _) => self.number(NumberType::SINGLE, token),
            (Kind::LiteralContextDependentNumber, _) => {
                let number_type = self.words.get(self.start).and_then(|&id| self.context.number_type(id));
                let untyped = || token.error("this literal needs a scalar integer or float type, declared before it");
                self.number(number_type.ok_or_else(untyped)?, token)
            }
            (Kind::LiteralExtInstInteger, _) => self.extended_instruction(token),
            (Kind::LiteralSpecConstantOpInteger, _) => {
                let op = Op::from_name(&format!("Op{}", token.text)).filter(|&op| op != Op::SpecConstantOp);
                let entry = op.and_then(Op::entry).filter(|entry| entry.has_result_type());
                self.entry(entry.ok_or_else(|| token.expected("an operation such as `IAdd`"))?, 2)
            }
            _ => self.number(NumberType::WORD, token),
        }
    }

    fn id(&mut self, token: Token<'a>) -> Result<()> {
        self.words.push(self.ids.number(token)?);
        Ok(())
    }

    /// Encodes the number of `entry`, then its operands but for the first few.
    fn entry(&mut self, entry: &Entry, skipped: usize) -> Result<()> {
        self.words.push(entry.number);
        self.slots(&entry.operands()[skipped..])
    }

    fn mask(&mut self, kind: Kind, token: Token<'_>) -> Result<()> {
        let mut mask = 0;
        for name in token.text.split('|') {
            mask |= enumerant(kind, name, token)?.number;
        }
        self.words.push(mask);
        for entry in flags(mask).filter_map(|flag| kind.enumerant(flag)) {
            self.slots(entry.operands())?;
        }
        Ok(())
    }

    fn extended_instruction(&mut self, token: Token<'_>) -> Result<()> {
        let import = self.words.last().and_then(|&id| self.context.import(id));
        let import = import.ok_or_else(|| token.error("the id before this name must come from OpExtInstImport"))?;
        let named = import
            .set
            .and_then(|set| set.instruction_named(token.text))
            .map(|entry| entry.number);
        let unknown = || token.expected("an instruction of the imported set");
        let number = named.or_else(|| token.text.parse().ok()).ok_or_else(unknown)?;
        self.words.push(number);
        self.slots(import.operands(number).ok_or_else(unknown)?)
    }

    fn number(&mut self, number_type: NumberType, token: Token<'_>) -> Result<()> {
        let bits = number_type.parse(token.text).ok_or_else(|| token.expected(number_type))?;
        self.words
            .extend_from_slice(&[bits as u32, (bits >> 32) as u32][..number_type.words()]);
        Ok(())
    }

    fn string(&mut self, token: Token<'_>) -> Result<()> {
        if !token.text.starts_with('"') {
            return Err(token.expected("a string"));
        }
        let length = string_length(token.text.as_bytes()).ok_or_else(|| token.error("this string has no end"))?;
        let mut escaped = false;
        self.string.clear();
        self.string.extend(token.text[1..length - 1].chars().filter(|&character| {
            escaped = !escaped && character == '\\';
            !escaped
        }));
        push_string(&mut self.words, &self.string);
        Ok(())
    }

    /// Encodes operands that no grammar describes, each as what it looks like.
    fn raw_operands(&mut self) -> Result<()> {
        while self.lexer.at_operand() {
            let token = self.lexer.take();
            self.raw_operand(token)?;
        }
        Ok(())
    }

    fn raw_operand(&mut self, token: Token<'a>) -> Result<()> {
        match token.text.as_bytes() {
            [b'%', ..] => self.id(token),
            [b'"', ..] => self.string(token),
            [b'!', ..] => {
                let Some(word) = NumberType::WORD.parse(&token.text[1..]) else {
                    return Err(token.expected("a word after `!`"));
                };
                self.words.push(word as u32);
                Ok(())
            }
            bytes if bytes.contains(&b'.') => self.number(NumberType::SINGLE, token),
            bytes => self.number(NumberType::Integer { width: 32, signed: bytes.starts_with(b"-") }, token),
        }
    }
}

fn enumerant(kind: Kind, name: &str, token: Token<'_>) -> Result<&'static Entry> {
    kind.enumerant_named(name)
        .ok_or_else(|| token.error(format!("there is no {} `{name:.80}`", kind.table().name)))
}
