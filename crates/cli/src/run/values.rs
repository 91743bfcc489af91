//! Reads the values of the options of `hachure run`.

use std::path::Path;

use hachure::run::{Address, Comparison, Filter, Sampler};
use serde_json::Value;

use crate::failure::Failure;
use crate::files;

pub fn named(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or_else(|| "it has no `=`".into())
}

pub fn length(text: &str) -> Result<(String, u32), String> {
    let (name, count) = named(text)?;
    Ok((name, count.parse().map_err(|_| format!("`{count}` is not a count"))?))
}

pub fn extent(text: &str) -> Result<[u32; 3], String> {
    let (mut extent, mut parts) = ([1; 3], text.split(['x', ',']));
    for (size, part) in extent.iter_mut().zip(&mut parts) {
        *size = part
            .parse()
            .ok()
            .filter(|&it| it > 0)
            .ok_or_else(|| format!("`{part}` is not a positive count"))?;
    }
    if parts.next().is_some() {
        return Err("it has more than three parts".into());
    }
    Ok(extent)
}

pub fn sampler(text: &str) -> Result<(String, Sampler), String> {
    let ((name, words), mut sampler) = (named(text)?, Sampler::default());
    for word in words.split(',') {
        match word {
            "linear" => sampler.filter = Filter::Linear,
            "nearest" => sampler.filter = Filter::Nearest,
            "repeat" => sampler.address = Address::Repeat,
            "mirror" => sampler.address = Address::Mirror,
            "clamp" => sampler.address = Address::Clamp,
            "border" => sampler.address = Address::Border,
            "less" => sampler.comparison = Comparison::Less,
            "less-equal" => sampler.comparison = Comparison::LessEqual,
            "equal" => sampler.comparison = Comparison::Equal,
            "not-equal" => sampler.comparison = Comparison::NotEqual,
            "greater-equal" => sampler.comparison = Comparison::GreaterEqual,
            "greater" => sampler.comparison = Comparison::Greater,
            _ => return Err(format!("`{word}` is no filter, address mode or comparison")),
        }
    }
    Ok((name, sampler))
}

pub fn read_json(path: &Path) -> Result<Value, Failure> {
    let bytes = files::read(path)?;
    let json = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes));
    Ok(json.map_err(|error| format!("`{}` is not JSON: {error}", path.display()))?)
}

/// What `--set` gives to `name`. A list may go without its brackets.
pub fn value(name: &str, text: &str) -> Result<Value, Failure> {
    if let Some(path) = text.strip_prefix('@') {
        return read_json(Path::new(path));
    }
    let parse = |text: &str| serde_json::from_slice::<Value>(text.as_bytes());
    let json = parse(text).or_else(|error| parse(&format!("[{text}]")).map_err(|_| error));
    Ok(json.map_err(|error| format!("the value of `{name}` is not JSON: {error}"))?)
}
