//! What the table says of one option.

use serde::Serialize;

use super::Settings;

/// An option, as help, a form or a type declaration would show it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// The key of [`Settings::set`], and the command's long flag.
    pub name: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    /// What kind of value it takes.
    pub value: SettingValue,
    /// The form of the value, such as `NAME[=BODY]`; empty for a flag.
    pub form: &'static str,
    /// Each value that it takes, with any help. If there are none, the form tells.
    pub choices: &'static [(&'static str, &'static str)],
    /// Whether each value adds to those before it.
    pub repeats: bool,
    /// What it can be asked of.
    pub scope: SettingScope,
    #[serde(skip)]
    action: Action,
}

/// The kind of a [`Setting`]'s value, all of which are given as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SettingValue {
    /// `true` or `false`.
    Flag,
    /// A whole number.
    Number,
    /// Anything else.
    Text,
}

/// What a [`Setting`] can be asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SettingScope {
    /// Both of the others.
    Any,
    /// A shader by itself.
    Shader,
    /// A [`Pipeline`](crate::Pipeline).
    Pipeline,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Flag(fn(&mut Settings, bool)),
    Number(fn(&mut Settings, u32)),
    Text(fn(&mut Settings, &str)),
    Parse(fn(&mut Settings, &str) -> Result<(), String>),
}

type Text = &'static str;

impl Setting {
    const fn new(name: Text, form: Text, help: Text, action: Action) -> Self {
        let value = match action {
            Action::Flag(_) => SettingValue::Flag,
            Action::Number(_) => SettingValue::Number,
            Action::Text(_) | Action::Parse(_) => SettingValue::Text,
        };
        Self { name, help, value, form, choices: &[], repeats: false, scope: SettingScope::Any, action }
    }

    pub(super) const fn flag(name: Text, help: Text, set: fn(&mut Settings, bool)) -> Self {
        Self::new(name, "", help, Action::Flag(set))
    }

    pub(super) const fn number(name: Text, form: Text, help: Text, set: fn(&mut Settings, u32)) -> Self {
        Self::new(name, form, help, Action::Number(set))
    }

    /// Takes any text, or any of the choices that it is then given.
    pub(super) const fn text(name: Text, form: Text, help: Text, set: fn(&mut Settings, &str)) -> Self {
        Self::new(name, form, help, Action::Text(set))
    }

    /// Takes the text that `set` does not refuse.
    pub(super) const fn parsed(
        name: Text,
        form: Text,
        help: Text,
        set: fn(&mut Settings, &str) -> Result<(), String>,
    ) -> Self {
        Self::new(name, form, help, Action::Parse(set))
    }

    pub(super) const fn one_of(self, choices: &'static [(Text, Text)]) -> Self {
        Self { choices, ..self }
    }

    pub(super) const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) const fn only_for(self, scope: SettingScope) -> Self {
        Self { scope, ..self }
    }

    /// Choices that may be repeated may also come at once, with commas between them.
    pub(super) fn apply(&self, settings: &mut Settings, value: &str) -> Result<(), String> {
        if self.repeats && !self.choices.is_empty() {
            for part in value.split(',') {
                self.apply_one(settings, part)?;
            }
            return Ok(());
        }
        self.apply_one(settings, value)
    }

    fn apply_one(&self, settings: &mut Settings, value: &str) -> Result<(), String> {
        let refuse = |why: &str| format!("`{value}` is not a value of `{}`: {why}", self.name);
        if !self.choices.is_empty() && !self.choices.iter().any(|&(choice, _)| choice == value) {
            let choices: Vec<&str> = self.choices.iter().map(|&(choice, _)| choice).collect();
            return Err(refuse(&format!("it takes {}", choices.join(", "))));
        }
        match self.action {
            Action::Flag(set) => set(settings, value.parse().map_err(|_| refuse("it takes true or false"))?),
            Action::Number(set) => set(settings, value.parse().map_err(|_| refuse("it takes a whole number"))?),
            Action::Text(set) => set(settings, value),
            Action::Parse(set) => set(settings, value).map_err(|why| refuse(&why))?,
        }
        Ok(())
    }
}
