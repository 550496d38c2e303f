//! Powers of 64-bit floats, rounded at the same steps as OpenTofu's.
//!
//! A correctly rounded `pow` differs from it in the last digit for everyday input, as `pow(1.1, 10)`.

/// `base` to the power of `exponent`.
pub(super) fn raise(base: f64, exponent: f64) -> f64 {
    let is_special = base == 0.0 || !base.is_finite() || exponent.abs() >= i64::MAX as f64;
    match exponent {
        _ if is_special => libm::pow(base, exponent),
        0.5 => base.sqrt(),
        -0.5 => 1.0 / base.sqrt(),
        _ => {
            let (mantissa, scale) = positive_power(base, exponent.abs());
            if exponent < 0.0 { libm::scalbn(1.0 / mantissa, -scale) } else { libm::scalbn(mantissa, scale) }
        }
    }
}

/// The power as `mantissa × 2^scale`: a root for the exponent's fraction, and squarings for the rest.
fn positive_power(base: f64, exponent: f64) -> (f64, i32) {
    let whole = exponent.trunc() + f64::from(exponent.fract() > 0.5);
    let mut mantissa = if whole == exponent { 1.0 } else { exp((exponent - whole) * libm::log(base)) };
    let (mut square, mut square_scale) = libm::frexp(base);
    let (mut scale, mut bits) = (0, whole as u64);
    while bits != 0 {
        if square_scale.abs() > 1 << 12 {
            // The result is far outside the range of a float already.
            return (mantissa, scale + square_scale);
        }
        if bits & 1 == 1 {
            (mantissa, scale) = (mantissa * square, scale + square_scale);
        }
        let (next, shift) = libm::frexp(square * square);
        (square, square_scale, bits) = (next, 2 * square_scale + shift, bits >> 1);
    }
    (mantissa, scale)
}

/// `e^x` by Shibata's method, as on x86-64: a Taylor series for a sixteenth of the remainder of `x`
/// by ln 2, squared four times.
fn exp(x: f64) -> f64 {
    const LN_2_HIGH: f64 = 0.693_147_180_559_663;
    const LN_2_LOW: f64 = 2.823_529_056_303_157_7e-13;
    const FACTORIALS: [f64; 8] = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];

    let twos = (x * std::f64::consts::LOG2_E).round_ties_even();
    let small = (-twos).mul_add(LN_2_LOW, (-twos).mul_add(LN_2_HIGH, x)) / 16.0;
    let series = FACTORIALS.iter().fold(0.0, |sum: f64, factorial| sum.mul_add(small, 1.0 / factorial));
    let less_one = (0..3).fold(small * series, |less_one, _| less_one * (less_one + 2.0));
    libm::scalbn(less_one.mul_add(less_one + 2.0, 1.0), twos as i32)
}
