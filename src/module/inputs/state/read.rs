//! One pass over a state's JSON that finds its resources and their instances.

use std::borrow::Cow;

use super::{Resources, StoredInstance, malformed};
use crate::diagnostic::{Code, Fault, Limit, Limits, Source, Span, descend};
use crate::syntax::json::{Malformed, Reader, Token};
use crate::syntax::{self, ExprKind, StepKind};
use crate::text::Literal;
use crate::value::{Number, Value};

const VERSION: &str = "4";

pub(super) fn resources(source: &Source, limits: &Limits) -> Result<Resources, Fault> {
    let refuse = |summary, problem: &str| {
        Fault::new(Code::InvalidState, summary).detail(format_args!("{} {problem}", source.name()))
    };
    if source.text().trim().is_empty() {
        return Err(refuse("the state file is empty", "has no text"));
    }
    let mut scanner = Scanner { source, limits, reader: Reader::for_file(source.text()) };
    let (mut resources, mut version, mut is_rendered) = (Resources::default(), None, false);
    scanner.open_object("a state must be an object")?;
    while let Some((key, _)) = scanner.read(Reader::key)? {
        match &*key {
            "version" => version = Some(source.slice(scanner.skip()?)),
            "encrypted_data" | "encryption_version" => {
                return Err(refuse("the state is encrypted", "cannot be read without its key")
                    .help("`tofu state pull` prints it decrypted"));
            }
            "resources" if version.is_none_or(|version| version == VERSION) => {
                scanner.objects(|scanner| scanner.resource(&mut resources))?
            }
            key => {
                is_rendered |= key == "format_version";
                scanner.skip()?;
            }
        }
    }
    scanner.reader.finish().map_err(|Malformed { offset, message }| malformed(source, offset, message))?;
    match version.map(|version| (version, version.parse::<u32>())) {
        Some((VERSION, _)) => Ok(resources),
        Some((_, Ok(other))) => Err(refuse(
            "the state has another format version",
            &format!("has version {other}, and only version {VERSION} can be read"),
        )),
        _ if is_rendered => {
            Err(refuse("this is not a state file", "looks like the output of `tofu show -json`")
                .help("`tofu state pull` prints the state itself"))
        }
        _ => Err(refuse("this is not a state file", "has no `version` that is a number")),
    }
}

struct Scanner<'a> {
    source: &'a Source,
    limits: &'a Limits,
    reader: Reader<'a>,
}

impl<'a> Scanner<'a> {
    /// Reads the rest of a resource's object.
    fn resource(&mut self, resources: &mut Resources) -> Result<(), Fault> {
        let start = self.offset();
        let (mut module, mut mode, mut ty, mut name, mut instances) = (None, None, None, None, Vec::new());
        while let Some((key, _)) = self.read(Reader::key)? {
            match &*key {
                "module" => module = self.text()?,
                "mode" => mode = self.text()?,
                "type" => ty = self.text()?,
                "name" => name = self.text()?,
                "instances" => self.objects(|scanner| scanner.instance().map(|one| instances.extend(one)))?,
                _ => _ = self.skip()?,
            }
        }
        let wrong = |problem| malformed(self.source, start, problem);
        let (ty, name) = ty.zip(name).ok_or_else(|| wrong("a resource needs a `type` and a `name`"))?;
        let address = match mode.as_deref() {
            Some("managed") => format!("{ty}.{name}"),
            Some("data") => format!("data.{ty}.{name}"),
            Some("ephemeral") => return Ok(()),
            _ => return Err(wrong("a resource's `mode` must be `managed` or `data`")),
        };
        let module = module_address(module.as_deref().unwrap_or_default(), self.limits)
            .ok_or_else(|| wrong("a resource's `module` is not the address of a module"))?;
        instances.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        if instances.windows(2).any(|pair| pair[0].sort_key() == pair[1].sort_key()) {
            return Err(wrong("a resource has two instances with one key"));
        }
        instances.shrink_to_fit();
        match resources.entry(module).or_default().insert(address, instances) {
            Some(_) => Err(wrong("a resource is listed twice")),
            None => Ok(()),
        }
    }

    /// Reads the rest of an instance's object. A deposed one is about to be destroyed, and does not count.
    fn instance(&mut self) -> Result<Option<StoredInstance>, Fault> {
        let start = self.offset();
        let (mut key, mut attributes, mut sensitive_paths, mut is_deposed) = (None, None, None, false);
        while let Some((name, _)) = self.read(Reader::key)? {
            match &*name {
                "index_key" => key = self.instance_key()?,
                "deposed" => is_deposed = self.text()?.is_some_and(|id| !id.is_empty()),
                "attributes" => attributes = Some(self.skip()?),
                "sensitive_attributes" => sensitive_paths = Some(self.skip()?),
                _ => _ = self.skip()?,
            }
        }
        let source = self.source.clone();
        match attributes.filter(|&span| source.slice(span).starts_with('{')) {
            _ if is_deposed => Ok(None),
            Some(attributes) => Ok(Some(StoredInstance { key, source, attributes, sensitive_paths })),
            None => Err(malformed(&source, start, "an instance needs an object as its `attributes`")),
        }
    }

    fn instance_key(&mut self) -> Result<Option<Value>, Fault> {
        match self.read(Reader::value)? {
            Token::Null => Ok(None),
            Token::String(key) => Ok(Some((*key).into())),
            Token::Number(text) if let Ok(index) = text.parse::<u32>() => {
                Ok(Some(Number::from(index).into()))
            }
            _ => Err(self.wrong("an `index_key` must be a string or a whole number")),
        }
    }

    /// Reads null or an array of objects. `rest` reads each one after its opening brace.
    fn objects(&mut self, mut rest: impl FnMut(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        match self.read(Reader::value)? {
            Token::Null => return Ok(()),
            Token::Array => {}
            _ => return Err(self.wrong("expected an array")),
        }
        while self.read(Reader::has_element)? {
            self.open_object("expected an object")?;
            rest(self)?;
        }
        Ok(())
    }

    fn open_object(&mut self, problem: &str) -> Result<(), Fault> {
        if self.read(Reader::value)? == Token::Object { Ok(()) } else { Err(self.wrong(problem)) }
    }

    /// A string, or nothing for null.
    fn text(&mut self) -> Result<Option<Cow<'a, str>>, Fault> {
        match self.read(Reader::value)? {
            Token::String(text) => Ok(Some(text)),
            Token::Null => Ok(None),
            _ => Err(self.wrong("expected a string")),
        }
    }

    /// Passes over one value, and gives its span.
    fn skip(&mut self) -> Result<Span, Fault> {
        self.skip_within(0)
    }

    fn skip_within(&mut self, depth: usize) -> Result<Span, Fault> {
        let (token, start) = (self.read(Reader::value)?, self.reader.span());
        while match token {
            Token::Array | Token::Object if depth == self.limits.depth => {
                return Err(self.limits.exceeded(Limit::Depth));
            }
            Token::Array => self.read(Reader::has_element)?,
            Token::Object => self.read(Reader::key)?.is_some(),
            _ => false,
        } {
            descend(depth, || self.skip_within(depth + 1))?;
        }
        Ok(start.to(self.reader.span()))
    }

    fn read<T>(&mut self, step: impl FnOnce(&mut Reader<'a>) -> Result<T, Malformed>) -> Result<T, Fault> {
        step(&mut self.reader)
            .map_err(|Malformed { offset, message }| malformed(self.source, offset, message))
    }

    /// Where the last token starts.
    fn offset(&self) -> usize {
        self.reader.span().start as usize
    }

    fn wrong(&self, problem: &str) -> Fault {
        malformed(self.source, self.offset(), problem)
    }
}

/// The address with its keys quoted as the evaluator quotes them, whichever escapes the state uses.
fn module_address(written: &str, limits: &Limits) -> Option<String> {
    if written.is_empty() {
        return Some(String::new());
    }
    let expr = syntax::parse_expression(&written.into(), limits).ok()?;
    let ExprKind::Path(root, steps) = &expr.kind else { return None };
    let mut address =
        matches!(&root.kind, ExprKind::Name(name) if name == "module").then(|| "module".to_owned())?;
    for step in steps {
        address += &match &step.kind {
            StepKind::Attribute(name) => format!(".{name}"),
            StepKind::Index(key) => match &key.kind {
                ExprKind::String(key) => format!("[{}]", Literal(key)),
                ExprKind::Number(index) => format!("[{index}]"),
                _ => return None,
            },
            _ => return None,
        };
    }
    Some(address)
}
