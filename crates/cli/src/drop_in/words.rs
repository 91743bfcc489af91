//! The arguments of a tool whose flags take what follows them by rules of their own.

use std::collections::VecDeque;
use std::str::FromStr;

use drop_in::glslang::Binding;

pub struct Words(pub VecDeque<String>);

impl Words {
    /// The word after a `flag`.
    pub fn next(&mut self, flag: &str) -> Result<String, String> {
        self.0.pop_front().ok_or_else(|| format!("{flag} needs another argument"))
    }

    /// What is `joined` to a flag, or else the next word.
    pub fn joined_or_next(&mut self, flag: &str, joined: &str) -> Result<String, String> {
        if joined.is_empty() { self.next(flag) } else { Ok(joined.into()) }
    }

    /// The next word, if it is a `T`.
    pub fn next_if<T: FromStr>(&mut self) -> Option<T> {
        let value = self.0.front()?.parse().ok()?;
        self.0.pop_front();
        Some(value)
    }

    pub fn number(&mut self, flag: &str) -> Result<u32, String> {
        self.next_if().ok_or_else(|| format!("{flag} needs a number"))
    }

    /// One or more registers, each with a set and a binding.
    pub fn registers(&mut self, flag: &str) -> Result<Vec<Binding>, String> {
        let mut registers = Vec::new();
        let is_number = |word: &String| word.parse::<u32>().is_ok();
        while registers.is_empty()
            || !self.0.is_empty() && !self.0[0].starts_with('-') && self.0.get(1).is_some_and(is_number)
        {
            registers.push(Binding::register(&self.next(flag)?, &self.next(flag)?, &self.next(flag)?)?);
        }
        Ok(registers)
    }
}
