use std::hash::BuildHasher;

use dashu_int::UBig;
use fastrand::Rng;

use super::*;

/// Evaluates postfix `program`. A number is parsed text, or with a prefix an `i64` (`i3`), an `f64`
/// (`f0.1`) or digits in a base (`16#ff`). A last word such as `%.2f`, `==` or `<` asks for that
/// answer in place of the number's own text.
fn run(program: &str) -> Result<String, NumberError> {
    let mut stack: Vec<Number> = Vec::new();
    for word in program.split(' ') {
        let mut pop = || stack.pop().unwrap();
        let mut binary = |operator: fn(&Number, &Number) -> Result<Number, NumberError>| {
            let right = pop();
            operator(&pop(), &right)
        };
        let result = match word {
            "+" => binary(Number::checked_add)?,
            "-" => binary(Number::checked_sub)?,
            "*" => binary(Number::checked_mul)?,
            "/" => binary(Number::checked_div)?,
            "%" => binary(Number::checked_rem)?,
            "neg" => pop().negated(),
            "abs" => pop().abs(),
            "floor" => pop().floor(),
            "ceil" => pop().ceil(),
            "==" => return Ok(equal(&pop(), &pop()).to_string()),
            "<" => return Ok(pop().compare(&pop()).is_gt().to_string()),
            _ if word.starts_with('%') => {
                let (precision, verb) =
                    word.trim_start_matches(['%', '.']).split_at(word.len().saturating_sub(3));
                return Ok(pop().text(verb.parse().unwrap(), precision.parse().ok()));
            }
            _ => operand(word)?,
        };
        stack.push(result);
    }
    Ok(stack[0].to_string())
}

fn operand(word: &str) -> Result<Number, NumberError> {
    if let Some((base, digits)) = word.split_once('#') {
        return Number::from_radix(digits, base.parse().unwrap());
    }
    match word.split_at_checked(1) {
        Some(("i", digits)) => Ok(digits.parse::<i64>().unwrap().into()),
        Some(("f", digits)) => Number::from_f64(digits.parse().unwrap()),
        _ => word.parse(),
    }
}

/// `a == b`, having checked that equal numbers hash alike.
fn equal(a: &Number, b: &Number) -> bool {
    let hasher = foldhash::fast::FixedState::default();
    assert!(a != b || hasher.hash_one(a) == hasher.hash_one(b), "{a} and {b} hash differently");
    a == b
}

fn digits(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(1..=most)).map(|_| rng.digit(10)).collect()
}

fn short_decimal(rng: &mut Rng) -> String {
    format!("{}{}.{}", if rng.bool() { "-" } else { "" }, rng.u32(..1000), digits(rng, 15))
}

/// A number of 512 bits. Long runs of ones and zeros make ties, carries and cancellation common.
fn awkward(rng: &mut Rng) -> Number {
    match rng.u8(..5) {
        0 => short_decimal(rng).parse().unwrap(),
        1 => (rng.i64(..) >> rng.u32(..64)).to_string().parse().unwrap(),
        _ => {
            let limbs: Vec<u64> =
                (0..8).map(|_| [0, 0, 1, u64::MAX, u64::MAX, rng.u64(..)][rng.usize(..6)]).collect();
            let bytes: Vec<u8> = limbs.into_iter().flat_map(u64::to_le_bytes).collect();
            let spread = [2, 70, 600][rng.usize(..3)];
            let exponent = rng.i64(-spread..spread) - 512;
            Number::from_float(Float::new(rng.bool(), UBig::from_le_bytes(&bytes), exponent, TEXT_PRECISION))
        }
    }
}

#[test]
fn answers_match_those_recorded() {
    for line in include_str!("recorded.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (program, expected) = line.split_once(" => ").unwrap();
        assert_eq!(run(program).as_deref().unwrap_or("error"), expected, "{program}");
    }
}

#[test]
fn errors_name_their_cause() {
    let squarings = (0..40).try_fold(Number::from(3), |number, _| number.checked_mul(&number));
    assert_eq!(squarings, Err(NumberError::OutOfRange));
    for (program, error) in [
        ("", NumberError::Malformed),
        ("1e", NumberError::Malformed),
        ("fNaN", NumberError::NotANumber),
        ("0 0 /", NumberError::NotANumber),
        ("1e100010", NumberError::OutOfRange),
        ("1e999999999", NumberError::OutOfRange),
        ("1e-999999999", NumberError::OutOfRange),
        ("1.5p-9223372036854775808", NumberError::OutOfRange),
        ("1e-60000 1e-60000 *", NumberError::OutOfRange),
        ("1e60000 1e-60000 /", NumberError::OutOfRange),
        (&format!("0.{}", "3".repeat(200_000)), NumberError::OutOfRange),
        (&format!("16#{}", "f".repeat(200_000)), NumberError::OutOfRange),
    ] {
        assert_eq!(run(program), Err(error), "{program:.40}");
    }
}

#[test]
fn the_ends_of_the_range_work() {
    assert_eq!(run("1e100000"), Ok(format!("1{}", "0".repeat(100_000))));
    let largest: Number = "1.9p332199".parse().unwrap();
    assert_eq!(largest.to_string().parse(), Ok(largest));
    assert_eq!(run("1e-100000"), Ok(format!("0.{}1", "0".repeat(99_999))));
    assert_eq!(run("1e100000 1e-100000 + %.3g").unwrap(), "1e+100000");
}

#[test]
fn a_number_is_two_words_with_room_for_a_tag() {
    assert_eq!(size_of::<Option<Number>>(), 16);
}

#[test]
fn integers_convert_only_when_whole_and_in_range() {
    for (word, signed, unsigned) in [
        ("-0", Some(0), Some(0)),
        ("-1", Some(-1), None),
        ("1.5", None, None),
        ("Inf", None, None),
        ("f1e18", Some(10i64.pow(18)), Some(10u64.pow(18))),
        ("-9223372036854775808", Some(i64::MIN), None),
        ("18446744073709551615", None, Some(u64::MAX)),
        ("18446744073709551616", None, None),
    ] {
        let number = operand(word).unwrap();
        assert_eq!((number.to_i64(), number.to_u64()), (signed, unsigned), "{word}");
    }
    assert_eq!(Number::from(u64::MAX).to_string(), u64::MAX.to_string());
}

#[test]
fn f64_conversion_and_rounding_agree_with_the_standard_library() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let value = f64::from_bits(rng.u64(..f64::INFINITY.to_bits()) >> [0, 0, 12][rng.usize(..3)]);
        let number = Number::from_f64(value).unwrap();
        assert_eq!(number.to_exact_f64(), Some(value));
        let places = rng.usize(..30);
        assert_eq!(number.text('f', Some(places)), format!("{value:.places$}"));
        for text in [short_decimal(&mut rng), format!("{}e{}", digits(&mut rng, 25), rng.i32(-360..320))] {
            assert_eq!(text.parse::<Number>().unwrap().to_f64(), text.parse::<f64>().unwrap(), "{text}");
        }
    }
    assert_eq!(operand("0.1").unwrap().to_exact_f64(), None);
}

#[test]
fn decimals_print_as_they_were_written() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1000 {
        let most = [6, 17, 140][rng.usize(..3)];
        let text = format!("{}.{}{}", rng.u32(..100), digits(&mut rng, most), rng.u8(1..10));
        let mut written = String::new();
        text.parse::<Number>().unwrap().write_to(&mut written);
        assert_eq!(written, text);
    }
}

#[test]
fn short_decimals_stand_for_the_floats_that_their_text_parses_to() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let text = short_decimal(&mut rng);
        // An exponent keeps the text off the inline path.
        let (short, long) = (operand(&text).unwrap(), operand(&format!("{text}e0")).unwrap());
        assert!(short.float() == long.float() && equal(&short, &long), "{text}");
        assert_eq!(long.to_string(), short.to_string());
    }
}

#[test]
fn fixed_width_arithmetic_agrees_with_the_general_kind() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..5000 {
        let (a, b) = (awkward(&mut rng), awkward(&mut rng));
        let (x, y) = (a.float(), b.float());
        for (fixed, general) in [
            (a.checked_add(&b), x.sum(&y, TEXT_PRECISION)),
            (a.checked_sub(&b), x.difference(&y, TEXT_PRECISION)),
            (a.checked_mul(&b), x.product(&y, TEXT_PRECISION)),
            (a.checked_div(&b), x.quotient(&y, TEXT_PRECISION)),
        ] {
            assert!(fixed.map(|number| number.float().into_owned()) == general, "{a} and {b}");
        }
        assert_eq!(a.compare(&b), x.compare(&y), "{a} and {b}");
    }
}

#[test]
fn a_few_fixed_places_are_those_of_the_general_way() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let mut decimal =
            || Number::from_decimal(random.i64(-99_999..99_999) >> random.u32(..16), random.u32(..5));
        let (a, b) = (decimal(), decimal());
        let places = random.usize(..19);
        for number in [Ok(a.clone()), a.checked_mul(&b), a.checked_div(&b)].into_iter().flatten() {
            let mut general = String::new();
            super::print::write_float(&mut general, &number.float(), 'f', Some(places as i64));
            if !number.is_infinite() {
                assert_eq!(number.text('f', Some(places)).trim_start_matches('-'), general, "{number}");
            }
        }
    }
}

#[test]
fn chains_of_short_decimals_agree_with_the_general_arithmetic() {
    type Quick = fn(&Number, &Number) -> Result<Number, NumberError>;
    type General = fn(&Float, &Float, u32) -> Result<Float, NumberError>;
    type InPlace = fn(&mut Running, &Running) -> Option<()>;
    let operations: [(Quick, InPlace, General); 3] = [
        (Number::checked_add, Running::add, Float::sum),
        (Number::checked_sub, Running::subtract, Float::difference),
        (Number::checked_mul, Running::multiply, Float::product),
    ];
    let (mut rng, mut near) = (Rng::with_seed(5), 0);
    for _ in 0..4000 {
        // Few digits make ties, powers of two and cancellation common.
        let (most, places) = [(9, 1), (130, 2), (99_999, 3), (99_999_999_999_999_999, 18)][rng.usize(..4)];
        let decimal =
            |rng: &mut Rng| Number::from_decimal(rng.i64(-most..=most) >> rng.u32(..3), rng.u32(..=places));
        let mut results = vec![decimal(&mut rng)];
        for _ in 0..8 {
            let a = results[results.len() - 1].clone();
            let b = if rng.u8(..4) == 0 {
                results[rng.usize(..results.len())].clone()
            } else {
                decimal(&mut rng)
            };
            let (quick, in_place, general) = operations[rng.usize(..3)];
            let (result, expected) =
                (quick(&a, &b).unwrap(), general(&a.float(), &b.float(), TEXT_PRECISION).unwrap());
            assert!(*result.float() == expected, "{a} and {b}");
            let running =
                as_running(&a).zip(as_running(&b)).and_then(|(mut a, b)| in_place(&mut a, &b).map(|()| a));
            assert!(
                running.is_none_or(|running| *running.finish().unwrap().float() == expected),
                "{a} and {b}"
            );
            let twin = Number::from_float(expected);
            let facts = |x: &Number| {
                (x.floor(), x.ceil(), x.negated(), x.to_f64(), x.is_integer(), x.compare(&b), *x == b)
            };
            assert!(equal(&result, &twin) && facts(&result) == facts(&twin), "{result} and {b}");
            near += usize::from(matches!(result.0, Repr::Near { .. }));
            results.push(result);
        }
    }
    assert!(near > 4000, "only {near} results took the short way");
}

fn as_running(number: &Number) -> Option<Running> {
    let mut running = Running::ZERO;
    running.set(number).map(|()| running)
}
