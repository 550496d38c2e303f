//! Arithmetic on IPv4 and IPv6 prefixes in CIDR notation.

mod address;

use self::address::{Address, Prefix, ones};
use crate::diagnostic::Fault;
use crate::function::{Query, Rest};
use crate::text::Str;
use crate::types::Type;
use crate::value::{Number, Value};

builtins! {
    /// Gives the address with the given number inside a prefix. A negative number counts from the end.
    #[example(r#"cidrhost("10.0.4.0/24", -2)"# => r#""10.0.4.254""#)]
    #[returns(|query| with_prefix(query, Type::String))]
    fn cidrhost(prefix: &str, number: &Number) -> Str {
        host(read_prefix(prefix)?, number).map(Address::text)
    }

    /// Gives the subnet mask of an IPv4 prefix.
    #[example(r#"cidrnetmask("10.0.0.0/12")"# => r#""255.240.0.0""#)]
    fn cidrnetmask(prefix: &str) -> Str {
        let prefix = read_prefix(prefix)?;
        if !prefix.first.is_v4() {
            return Err(Fault::argument(0, "only an IPv4 prefix has a subnet mask"));
        }
        Ok(prefix.first.with_bits(ones(prefix.first.width) & !prefix.host_mask()).text())
    }

    /// Makes a prefix longer by `new_bits`, and gives the subnet with the given number, counted from 0.
    #[example(r#"cidrsubnet("10.0.0.0/16", 8, 4)"# => r#""10.0.4.0/24""#)]
    #[returns(|query| with_prefix(query, Type::String))]
    fn cidrsubnet(prefix: &str, new_bits: i64, number: &Number) -> Str {
        subnet(read_prefix(prefix)?, new_bits, number).map(Prefix::text)
    }

    /// Lays out subnets one after another inside a prefix. Each is longer than the prefix by its
    /// `new_bits`, at least 1, and starts at the next address that suits its size.
    #[example(r#"cidrsubnets("10.0.0.0/16", 8, 4)"# => r#"tolist(["10.0.0.0/24", "10.0.16.0/20"])"#)]
    #[returns(|query| with_prefix(query, Type::list(Type::String)))]
    fn cidrsubnets(prefix: &str, new_bits: Rest<i64>) -> Vec<Str> {
        consecutive_subnets(read_prefix(prefix)?, &new_bits)
    }

    /// Tells whether an address, or all of another prefix, lies inside a prefix of the same family.
    #[example(r#"cidrcontains("10.0.0.0/16", "10.0.4.0/24")"# => "true")]
    #[returns(|query| with_prefix(query, Type::Bool))]
    #[nullable]
    fn cidrcontains(prefix: &str, address_or_prefix: &str) -> bool {
        let prefix = read_prefix(prefix)?;
        let (first, last) = read_range(address_or_prefix)?;
        if first.is_v4() != prefix.first.is_v4() {
            return Err(Fault::argument(1, "both arguments must be IPv4, or both IPv6"));
        }
        Ok(prefix.contains(first) && prefix.contains(last))
    }
}

/// The rule of a function that takes a prefix first and gives a `result`.
fn with_prefix(query: &Query, result: Type) -> Result<Type, Fault> {
    query.check_literal(0, read_prefix).map(|()| result)
}

fn malformed(index: usize, need: &'static str, text: &str) -> Fault {
    Fault::argument(index, need).detail(format_args!("this is {}", Value::from(text).brief()))
}

fn read_prefix(text: &str) -> Result<Prefix, Fault> {
    Prefix::parse(text).ok_or_else(|| {
        malformed(0, "the argument must be a prefix such as \"10.0.0.0/16\" or \"fd00::/8\"", text)
    })
}

/// The first and the last address of a prefix, or one address twice.
fn read_range(text: &str) -> Result<(Address, Address), Fault> {
    Prefix::parse(text)
        .map(|prefix| (prefix.first, prefix.last()))
        .or_else(|| Address::parse(text).map(|address| (address, address)))
        .ok_or_else(|| malformed(1, "the argument must be an IP address or a prefix", text))
}

/// A whole number without its sign, if that fits 128 bits.
fn magnitude(number: &Number) -> Option<u128> {
    match number.to_i64() {
        Some(small) => Some(small.unsigned_abs().into()),
        None if number.is_integer() => number.abs().to_ibig()?.try_into().ok(),
        None => None,
    }
}

fn host(prefix: Prefix, number: &Number) -> Result<Address, Fault> {
    let most = prefix.host_mask();
    let offset = magnitude(number).and_then(|size| match size {
        1.. if number.is_negative() => most.checked_sub(size - 1),
        _ => (size <= most).then_some(size),
    });
    let offset = offset.ok_or_else(|| {
        Fault::argument(1, "the prefix has no host with this number")
            .detail(format_args!("a /{} has the hosts 0 to {most}", prefix.length))
    })?;
    Ok(prefix.first.with_bits(prefix.first.bits | offset))
}

/// The length of a prefix with `new_bits` more, which the argument at `index` asks for.
fn extended_length(prefix: Prefix, new_bits: i64, index: usize) -> Result<u32, Fault> {
    let Prefix { length, first: Address { width, .. } } = prefix;
    let extended = u32::try_from(new_bits.saturating_add(length.into())).ok();
    extended.filter(|extended| *extended <= width).ok_or_else(|| {
        Fault::argument(index, "the prefix cannot be extended by this many bits")
            .detail(format_args!("a /{length} has room for {} more", width - length))
    })
}

fn subnet(prefix: Prefix, new_bits: i64, number: &Number) -> Result<Prefix, Fault> {
    let length = extended_length(prefix, new_bits, 1)?;
    // OpenTofu lets the number of a shortened prefix reach into all of its bits.
    let most = ones(u32::try_from(new_bits).unwrap_or(length));
    let number =
        magnitude(number).filter(|size| *size <= most && !number.is_negative()).ok_or_else(|| {
            Fault::argument(2, "the prefix has no subnet with this number")
                .detail(format_args!("{new_bits} new bits give the subnets 0 to {most}"))
        })?;
    let bits = prefix.first.bits | number.unbounded_shl(prefix.first.width - length);
    Ok(Prefix { first: prefix.first.with_bits(bits), length })
}

fn consecutive_subnets(prefix: Prefix, new_bits: &[i64]) -> Result<Vec<Str>, Fault> {
    let mut subnets = Vec::with_capacity(new_bits.len());
    let mut last_used = prefix.first.bits.checked_sub(1);
    for (index, &new_bits) in (1..).zip(new_bits) {
        if new_bits < 1 {
            return Err(Fault::argument(index, "a subnet must have at least one new bit"));
        }
        let length = extended_length(prefix, new_bits, index)?;
        let used = last_used.ok_or_else(|| {
            Fault::argument(0, "the prefix must not start at the address zero").help("`cidrsubnet` takes it")
        })?;
        let start = (used | ones(prefix.first.width - length)).checked_add(1);
        let start = start.filter(|start| *start <= prefix.last().bits).ok_or_else(|| {
            Fault::argument(index, "the prefix has no room left for this subnet")
                .detail(format_args!("a /{length} does not fit after the earlier ones"))
        })?;
        let subnet = Prefix { first: prefix.first.with_bits(start), length };
        last_used = Some(subnet.last().bits);
        subnets.push(subnet.text());
    }
    Ok(subnets)
}
