//! Seeded, mostly well-typed expressions over `corpus/conformance/scope`, grown from `forms.txt`.

use std::fmt;

use fastrand::Rng;

/// An endless, repeatable series of expressions.
pub struct Generator {
    rng: Rng,
    groups: Vec<Group>,
}

/// Source text that remembers how it was put together, so that it can be made smaller.
#[derive(Clone)]
pub struct Expression {
    /// The form that it was made from. Text and holes alternate, parted by backticks.
    pub form: &'static str,
    /// What fills each hole.
    pub parts: Vec<Expression>,
}

/// Forms that give one sort, or all sorts that start alike if it ends in `T`.
struct Group {
    sort: &'static str,
    weight: u32,
    forms: Vec<&'static str>,
}

/// The loop names that an expression can see, with their sorts. The last of a name counts.
type Names = [(&'static str, String)];

const SCALARS: [&str; 4] = ["string", "string", "number", "bool"];

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut groups = Vec::new();
        for line in
            include_str!("forms.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            match line.strip_prefix("== ").and_then(|header| header.split_once(' ')) {
                Some((sort, weight)) => {
                    groups.push(Group { sort, weight: weight.parse().unwrap(), forms: vec![] })
                }
                None => groups.last_mut().unwrap().forms.extend(line.split(" | ")),
            }
        }
        Self { rng: Rng::with_seed(seed), groups }
    }

    /// Leaves out every form that holds `word`. Without "unknown", all values are known.
    pub fn without(mut self, word: &str) -> Self {
        self.groups.iter_mut().for_each(|group| group.forms.retain(|form| !form.contains(word)));
        self
    }

    /// An expression of a sort that `forms.txt` describes, with forms nested about `depth` deep.
    pub fn of_sort(&mut self, sort: &str, depth: u32) -> Expression {
        self.grow(sort, depth, &[])
    }

    fn grow(&mut self, sort: &str, depth: u32, names: &Names) -> Expression {
        if let Some(name) = self.name_for(sort, names) {
            return Expression { form: name, parts: Vec::new() };
        }
        let sort = match sort {
            "any" => self.value_sort(),
            "scalar" => self.rng.choice(SCALARS).unwrap().to_owned(),
            _ => sort.to_owned(),
        };
        let (form, t) = self.form_for(&sort, depth);
        let u = self.value_sort();
        let resolve = |sort: &str| sort.replace('T', t).replace('U', &u);
        let parts = holes(form).map(|hole| {
            let mut words = hole.split(' ');
            let sort = resolve(words.next().unwrap());
            let bound =
                words.filter_map(|word| word.split_once('=')).map(|(name, sort)| (name, resolve(sort)));
            let names: Vec<_> = names.iter().cloned().chain(bound).collect();
            let depth = depth.saturating_sub(if self.rng.u32(..3) == 0 { 2 } else { 1 });
            self.grow(&sort, depth, &names)
        });
        Expression { form, parts: parts.collect() }
    }

    /// Often, a loop name that suits `sort`.
    fn name_for(&mut self, sort: &str, names: &Names) -> Option<&'static str> {
        let (name, _) = self.rng.choice(names)?;
        let (_, held) = names.iter().rfind(|(other, _)| other == name)?;
        let suits = held == sort || sort == "any" || [[sort, held], [held, sort]].iter().any(is_scalar_pair);
        (suits && self.rng.u32(..4) > 0).then_some(name)
    }

    fn value_sort(&mut self) -> String {
        let mut sort = String::new();
        while sort.len() < 9 && self.rng.u32(..100) < if sort.is_empty() { 58 } else { 25 } {
            sort += self.rng.choice(["list.", "list.", "list.", "map.", "map.", "set."]).unwrap();
        }
        let mixed = if sort.is_empty() { ["string", "bool"] } else { ["any", "scalar"] };
        sort + self
            .rng
            .choice(SCALARS.iter().chain(&mixed).chain(&["number", "server"]).collect::<Vec<_>>())
            .unwrap()
    }

    /// A form, and what its `T` stands for. At depth 0 only forms that lead to smaller sorts are taken.
    fn form_for<'s>(&mut self, sort: &'s str, depth: u32) -> (&'static str, &'s str) {
        let groups: Vec<_> = self.groups.iter().filter_map(|group| Some((group, group.fit(sort)?))).collect();
        let total: u32 = groups.iter().map(|(group, _)| group.weight).sum();
        loop {
            let mut lot = self.rng.u32(..total);
            let drawn = groups
                .iter()
                .find(|(group, _)| lot.checked_sub(group.weight).map(|rest| lot = rest).is_none());
            let &(group, t) = drawn.unwrap();
            let Some(&form) = self.rng.choice(&group.forms) else { continue };
            if depth > 0 || holes(form).all(|hole| hole == "T" && t != sort) {
                return (form, t);
            }
        }
    }
}

impl Iterator for Generator {
    type Item = Expression;

    fn next(&mut self) -> Option<Expression> {
        let depth = self.rng.u32(2..=4);
        let sort = if self.rng.u32(..5) == 0 { "shape" } else { "any" };
        std::iter::repeat_with(|| self.of_sort(sort, depth)).find(|expression| !expression.parts.is_empty())
    }
}

impl Group {
    /// What `T` stands for, if this group gives `sort`.
    fn fit<'s>(&self, sort: &'s str) -> Option<&'s str> {
        let is_value = sort.contains('.') || sort == "server" || SCALARS.contains(&sort);
        match self.sort.strip_suffix('T') {
            Some(prefix) => sort.strip_prefix(prefix).filter(|_| is_value),
            None => (self.sort == sort).then_some(sort),
        }
    }
}

/// An expression for the value and for what printing hides: what is under its mark, whether it is null,
/// and whether an unknown is marked.
pub fn probed(expression: &Expression) -> String {
    format!("[for v in [{expression}] : [v, nonsensitive(v), nonsensitive(v == null), false && v == 0]][0]")
}

fn is_scalar_pair([wide, narrow]: &[&str; 2]) -> bool {
    *wide == "scalar" && SCALARS.contains(narrow)
}

fn holes(form: &'static str) -> impl Iterator<Item = &'static str> {
    form.split('`').skip(1).step_by(2)
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.parts.iter();
        self.form.split('`').step_by(2).try_for_each(|text| {
            out.write_str(&text.replace('⏎', "\n"))?;
            parts.next().map_or(Ok(()), |part| part.fmt(out))
        })
    }
}
