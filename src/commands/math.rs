//! Arithmetic, which is exact on integers of up to 128 bits and otherwise 64-bit floating point.

use super::argument::{self, Divisor, Rest};
use super::{Cause, Setback};
use crate::json::{Number, Value, round_decimal};

commands! {
    "Numbers"

    /// Adds numbers.
    #[example(["$.data.total", "$.data.net", "$.data.tax"], {"net": 100, "tax": "19.5"} => {"net": 100, "tax": "19.5", "total": 119.5})]
    Vanus fn math_add(cx, #[Target] target: (), a: Number, b: Rest<Number>) {
        b.each(cx.document).try_fold(a, |sum, b| combine(sum, b?, i128::checked_add, |a, b| a + b))?
    }

    /// Subtracts `b` from `a`.
    #[example(["$.data.id", "$.data.id", 1], {"id": 9007199254740994} => {"id": 9007199254740993})]
    Vanus fn math_sub(_, #[Target] target: (), a: Number, b: Number) { combine(a, b, i128::checked_sub, |a, b| a - b)? }

    /// Multiplies numbers.
    #[example(["$.data.cents", "$.data.qty", 250], {"qty": 3} => {"qty": 3, "cents": 750})]
    Vanus fn math_mul(cx, #[Target] target: (), a: Number, b: Rest<Number>) {
        b.each(cx.document).try_fold(a, |product, b| combine(product, b?, i128::checked_mul, |a, b| a * b))?
    }

    /// Divides `a` by `b`.
    #[example(["$.data.euros", "$.data.cents", 100], {"cents": 750} => {"cents": 750, "euros": 7.5})]
    Vanus fn math_div(_, #[Target] target: (), a: Number, b: Divisor) {
        combine(a, b.0, |a, b| a.checked_div(b).filter(|quotient| quotient * b == a), |a, b| a / b)?
    }

    /// Rounds to `digits` decimal places, or to an integer. It works on the digits as they are written,
    /// and a half goes away from zero.
    #[example(["$.data.price", 2], {"price": 1.005} => {"price": 1.01})]
    Further fn round(cx, #[Edit] path: Value, digits: i64 = 0) {
        argument::number(cx.document, path).map_err(|cause| cause.blaming(0))?;
        let rounded = round_decimal(&cx.document.text(path), digits).ok_or(NOT_FINITE)?;
        cx.out.raw(rounded.as_bytes())
    }
}

const NOT_FINITE: Cause = Cause::Value("the result is not a finite number");

#[inline]
fn combine(
    a: Number,
    b: Number,
    exact: fn(i128, i128) -> Option<i128>,
    float: fn(f64, f64) -> f64,
) -> Result<Number, Setback> {
    if let (Number::Integer(a), Number::Integer(b)) = (a, b)
        && let Some(result) = exact(a, b)
    {
        return Ok(Number::Integer(result));
    }
    Ok(Number::float(float(a.as_f64(), b.as_f64())).ok_or(NOT_FINITE)?)
}
