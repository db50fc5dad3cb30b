//! The `ID:TYPE:VALUE` of `--spec-const`.

use crate::options::{Scalar, ScalarType};

/// The bits of the nearest half.
fn half_bits(number: f64) -> u64 {
    let (sign, magnitude) = (u64::from(number.is_sign_negative()) << 15, number.abs());
    if number.is_nan() {
        return sign | 0x7e00;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    // A carry out of the fraction goes into the exponent, as it should.
    let steps = (magnitude * 2f64.powi(10 - exponent)).round_ties_even().min(4096.0) as u64;
    sign | ((((exponent + 14) as u64) << 10) + steps).min(0x7c00)
}

/// A hexadecimal value is a bit pattern, for floats too.
fn bit_pattern(ty: ScalarType, text: &str) -> Option<u64> {
    let all = u64::MAX >> (64 - ty.bits());
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= all);
    }
    match ty {
        ScalarType::Float(16) => text.parse().ok().map(half_bits),
        ScalarType::Float(32) => text.parse().ok().map(|number: f32| number.to_bits().into()),
        ScalarType::Float(_) => text.parse().ok().map(f64::to_bits),
        _ => {
            let range = -(i128::from(all / 2) + 1)..=i128::from(all);
            text.parse().ok().filter(|number| range.contains(number)).map(|number: i128| number as u64 & all)
        }
    }
}

pub fn parse(setting: &str) -> Result<(u32, Scalar), String> {
    use ScalarType::{Float, Int};
    let [id, ty, value] = setting.split(':').collect::<Vec<_>>()[..] else {
        return Err("it is not ID:TYPE:VALUE".into());
    };
    let id = id.parse().map_err(|_| format!("the id '{id}' is not a number"))?;
    let types = [Int(1), Int(8), Int(16), Int(32), Int(64), Float(16), Float(32), Float(64)];
    let ty = types
        .into_iter()
        .find(|known| known.to_string() == ty)
        .ok_or("the type is not one of i1, i8, i16, i32, i64, f16, f32 and f64")?;
    Ok((id, Scalar { ty, bits: bit_pattern(ty, value).ok_or_else(|| format!("'{value}' is not a value of {ty}"))? }))
}

#[cfg(test)]
mod tests {
    use super::half_bits;

    #[test]
    fn every_half_is_its_own_nearest_and_ties_go_to_even() {
        let value = |bits: u64| match (bits >> 10, (bits & 0x3ff) as f64) {
            (0, fraction) => fraction * 2f64.powi(-24),
            (exponent, fraction) => (1024.0 + fraction) * 2f64.powi(exponent as i32 - 25),
        };
        for bits in 0..0x7c00 {
            assert_eq!(half_bits(-value(bits)), bits | 0x8000);
            assert_eq!(half_bits((value(bits) + value(bits + 1)) / 2.0), bits + bits % 2);
        }
        assert_eq!([1e9, f64::INFINITY, 1e-30].map(half_bits), [0x7c00, 0x7c00, 0]);
    }
}
