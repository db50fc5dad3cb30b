//! Pass parameters, spelled as LLVM spells them: `name<flag;no-flag;key=N>`.

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
}

pub enum Kind {
    Flag { default: bool },
    Number { default: Option<u32>, most: u32 },
}

impl Parameter {
    fn default(&self) -> Option<u32> {
        match self.kind {
            Kind::Flag { default } => Some(default.into()),
            Kind::Number { default, .. } => default,
        }
    }

    fn usage(&self) -> String {
        match self.kind {
            Kind::Flag { .. } => format!("[no-]{}", self.name),
            Kind::Number { most, .. } => format!("{}=N (0 to {most})", self.name),
        }
    }

    fn read(&self, word: &str) -> Option<u32> {
        match self.kind {
            Kind::Flag { .. } if word == self.name => Some(1),
            Kind::Flag { .. } => (word.strip_prefix("no-")? == self.name).then_some(0),
            Kind::Number { most, .. } => {
                word.strip_prefix(self.name)?.strip_prefix('=')?.parse().ok().filter(|&number| number <= most)
            }
        }
    }

    fn write(&self, value: u32) -> String {
        match self.kind {
            Kind::Flag { .. } => format!("{}{}", if value == 0 { "no-" } else { "" }, self.name),
            Kind::Number { .. } => format!("{}={value}", self.name),
        }
    }
}

/// A value for each of a pass's parameters.
pub struct Settings {
    parameters: &'static [Parameter],
    values: Vec<Option<u32>>,
}

impl Settings {
    /// Reads what stands between the angle brackets. The error names the wrong word and lists the right ones.
    pub fn parse(parameters: &'static [Parameter], text: &str) -> Result<Self, String> {
        let mut values: Vec<_> = parameters.iter().map(Parameter::default).collect();
        for word in text.split(';').filter(|word| !word.is_empty()) {
            let found = parameters.iter().enumerate().find_map(|(at, parameter)| Some((at, parameter.read(word)?)));
            let Some((at, value)) = found else {
                let usages: Vec<_> = parameters.iter().map(Parameter::usage).collect();
                let expected = if usages.is_empty() { "none".to_owned() } else { usages.join(", ") };
                return Err(format!("invalid parameter '{word}'; expected {expected}"));
            };
            values[at] = Some(value);
        }
        Ok(Self { parameters, values })
    }

    /// The settings that differ from their defaults, with the brackets.
    pub fn spelling(&self) -> String {
        let words: Vec<_> = (self.parameters.iter().zip(&self.values))
            .filter(|(parameter, value)| parameter.default() != **value)
            .filter_map(|(parameter, value)| Some(parameter.write((*value)?)))
            .collect();
        if words.is_empty() { String::new() } else { format!("<{}>", words.join(";")) }
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.values[self.parameters.iter().position(|parameter| parameter.name == name).expect("undeclared parameter")]
    }

    pub fn flag(&self, name: &str) -> bool {
        self.number(name) == Some(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARAMETERS: &[Parameter] = &[
        Parameter { name: "fast", kind: Kind::Flag { default: true } },
        Parameter { name: "size", kind: Kind::Number { default: None, most: 9 } },
    ];

    #[test]
    fn the_last_word_wins_and_defaults_are_not_spelled() {
        let settings = Settings::parse(PARAMETERS, "size=1;no-fast;size=9").unwrap();
        assert_eq!((settings.flag("fast"), settings.number("size")), (false, Some(9)));
        assert_eq!(settings.spelling(), "<no-fast;size=9>");
        assert_eq!(Settings::parse(PARAMETERS, "fast").unwrap().spelling(), "");
    }

    #[test]
    fn a_wrong_word_is_named() {
        for word in ["slow", "size", "size=", "size=10", "size=-1", "no-size", "fast=1"] {
            let expected = format!("invalid parameter '{word}'; expected [no-]fast, size=N (0 to 9)");
            assert_eq!(Settings::parse(PARAMETERS, word).err(), Some(expected));
        }
    }
}
