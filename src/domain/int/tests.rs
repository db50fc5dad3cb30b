//! Every transfer function against concrete evaluation: exhaustively at small widths, and by sampling at large ones.

use proptest::prelude::*;

use super::Predicate::*;
use super::Sign::{Signed, Unsigned};
use super::interval::Interval;
use super::*;

const PREDICATES: [Predicate; 10] = [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];
const CASTS: [Cast; 3] = [Cast::Truncate, Cast::Extend(Unsigned), Cast::Extend(Signed)];

fn operations() -> Vec<Binary> {
    use Binary::*;
    let signed = [Div, Rem, Shr, Min, Max, SaturatingAdd, SaturatingSub]
        .into_iter()
        .flat_map(|make| [Unsigned, Signed].map(make));
    [Add, Sub, Mul, Shl, And, Or, Xor].into_iter().chain(signed).collect()
}

fn flags(number: u8) -> Flags {
    Flags { no_unsigned_wrap: number & 1 != 0, no_signed_wrap: number & 2 != 0, strict: number & 4 != 0 }
}

fn flags_of(operation: Binary) -> Vec<Flags> {
    match operation {
        Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => (0..4).map(flags).collect(),
        Binary::Div(_) | Binary::Shr(_) | Binary::Or => vec![flags(0), flags(4)],
        _ => vec![flags(0)],
    }
}

/// `None` is poison or undefined behaviour.
fn evaluate(operation: Binary, flags: Flags, a: u64, b: u64, width: u32) -> Option<u64> {
    let read = |sign: Sign| (sign.read(a, width), sign.read(b, width));
    let fits = |sign: Sign, number: Option<i128>| number.is_some_and(|number| sign.limits(width).contains(number));
    let wrapping = |exact: fn(i128, i128) -> Option<i128>, wrapped: u64| {
        let holds = |sign, promised: bool| {
            !promised || fits(sign, exact(read(sign).0, if operation == Binary::Shl { b.into() } else { read(sign).1 }))
        };
        (holds(Unsigned, flags.no_unsigned_wrap) && holds(Signed, flags.no_signed_wrap)).then_some(wrapped.into())
    };
    let saturated = |sign: Sign, number: i128| Some(number.clamp(sign.limits(width).low, sign.limits(width).high));
    let result = match operation {
        Binary::Shl | Binary::Shr(_) if b >= width.into() => None,
        Binary::Div(sign) | Binary::Rem(sign) if !fits(sign, read(sign).0.checked_div(read(sign).1)) => None,
        Binary::Add => wrapping(i128::checked_add, a.wrapping_add(b)),
        Binary::Sub => wrapping(i128::checked_sub, a.wrapping_sub(b)),
        Binary::Mul => wrapping(i128::checked_mul, a.wrapping_mul(b)),
        Binary::Shl => wrapping(|a, b| a.checked_mul(1 << b), a << b),
        Binary::Div(sign) => (!flags.strict || read(sign).0 % read(sign).1 == 0).then(|| read(sign).0 / read(sign).1),
        Binary::Rem(sign) => Some(read(sign).0 % read(sign).1),
        Binary::Shr(sign) => (!flags.strict || a >> b << b == a).then(|| read(sign).0 >> b),
        Binary::And => Some((a & b).into()),
        Binary::Or => (!flags.strict || a & b == 0).then_some((a | b).into()),
        Binary::Xor => Some((a ^ b).into()),
        Binary::Min(sign) => Some(read(sign).0.min(read(sign).1)),
        Binary::Max(sign) => Some(read(sign).0.max(read(sign).1)),
        Binary::SaturatingAdd(sign) => saturated(sign, read(sign).0 + read(sign).1),
        Binary::SaturatingSub(sign) => saturated(sign, read(sign).0 - read(sign).1),
    };
    result.map(|number| number as u64 & low_mask(width))
}

fn holds(predicate: Predicate, a: u64, b: u64, width: u32) -> bool {
    let sign = if predicate.is_signed() { Signed } else { Unsigned };
    let order = sign.read(a, width).cmp(&sign.read(b, width));
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn evaluate_cast(cast: Cast, flags: Flags, value: u64, from: u32, to: u32) -> Option<u64> {
    let keeps = |sign: Sign| sign.read(value & low_mask(to), to) == sign.read(value, from);
    match cast {
        Cast::Truncate => {
            ((!flags.no_unsigned_wrap || keeps(Unsigned)) && (!flags.no_signed_wrap || keeps(Signed))).then_some(value)
        }
        Cast::Extend(sign) => (!flags.strict || Signed.read(value, from) >= 0).then(|| sign.read(value, from) as u64),
    }
    .map(|result| result & low_mask(to))
}

fn abstraction(values: impl IntoIterator<Item = u64>, width: u32) -> Option<Int> {
    values.into_iter().map(|value| Int::constant(value, width)).reduce(|a, b| a.join(&b))
}

fn is_within(a: Option<Int>, b: Option<Int>) -> bool {
    a.is_none_or(|a| b.is_some_and(|b| a.join(&b) == b))
}

/// Monotone in what a fact means. Reduction runs once, so two forms of one set may be unordered.
fn means_no_more(a: Option<Int>, b: Option<Int>) -> bool {
    is_within(a, b) || a.is_some_and(|a| members(&a).into_iter().all(|value| b.is_some_and(|b| b.contains(value))))
}

fn members(fact: &Int) -> Vec<u64> {
    (0..=low_mask(fact.width)).filter(|&value| fact.contains(value)).collect()
}

/// The best fact for every set of values, with the facts that are one value larger.
struct Lattice {
    facts: Vec<Int>,
    members: Vec<Vec<u64>>,
    steps: Vec<(usize, usize)>,
}

impl Lattice {
    fn new(width: u32) -> Self {
        let mut facts: Vec<_> = (0..1 << width).map(|value| Int::constant(value, width)).collect();
        let (mut steps, mut next) = (Vec::new(), 0);
        while let Some(&fact) = facts.get(next) {
            for larger in
                (0..1 << width).map(|value| fact.join(&Int::constant(value, width))).filter(|&larger| larger != fact)
            {
                let place = facts.iter().position(|&known| known == larger).unwrap_or(facts.len());
                if place == facts.len() {
                    facts.push(larger);
                }
                steps.push((next, place));
            }
            next += 1;
        }
        Self { members: facts.iter().map(members).collect(), facts, steps }
    }

    fn check_unary(&self, name: &str, transfer: impl Fn(&Int) -> Option<Int>, concrete: impl Fn(u64) -> Option<u64>) {
        let results: Vec<_> = self.facts.iter().map(transfer).collect();
        for ((fact, members), result) in self.facts.iter().zip(&self.members).zip(&results) {
            for value in members.iter().filter_map(|&value| concrete(value)) {
                assert!(result.is_some_and(|result| result.contains(value)), "{name} on {fact:?} loses {value}");
            }
        }
        for &(small, large) in &self.steps {
            assert!(
                means_no_more(results[small], results[large]),
                "{name} is not monotone: {:?}, {:?}",
                self.facts[small],
                self.facts[large]
            );
        }
    }

    fn check_binary(
        &self,
        name: &str,
        transfer: impl Fn(&Int, &Int) -> Option<Int>,
        concrete: impl Fn(u64, u64) -> Option<u64>,
    ) {
        for (fixed, members) in self.facts.iter().zip(&self.members) {
            let results: Vec<_> =
                self.facts.iter().map(|fact| (transfer(fact, fixed), transfer(fixed, fact))).collect();
            for (others, (result, _)) in self.members.iter().zip(&results) {
                for (a, b) in others.iter().flat_map(|&a| members.iter().map(move |&b| (a, b))) {
                    let kept = concrete(a, b).is_none_or(|value| result.is_some_and(|result| result.contains(value)));
                    assert!(kept, "{name} on {others:?} and {members:?} loses its result for {a} and {b}");
                }
            }
            for &(small, large) in &self.steps {
                let rises = means_no_more(results[small].0, results[large].0)
                    && means_no_more(results[small].1, results[large].1);
                assert!(
                    rises,
                    "{name} is not monotone: {:?}, {:?} with {members:?}",
                    self.members[small], self.members[large]
                );
            }
        }
    }
}

#[test]
fn binary_operations_are_sound_and_monotone() {
    for width in 1..=3 {
        let lattice = Lattice::new(width);
        for operation in operations() {
            for flags in flags_of(operation) {
                let name = format!("{operation:?} {flags:?} i{width}");
                lattice.check_binary(
                    &name,
                    |a, b| a.binary(operation, b, flags),
                    |a, b| evaluate(operation, flags, a, b, width),
                );
            }
            let unchanged =
                |a: &Int, b: &Int| if a.is_unchanged_by(operation, b) { None } else { Some(Int::full(width)) };
            let changed = |a, b| evaluate(operation, flags(0), a, b, width).filter(|&result| result != a);
            lattice.check_binary(&format!("unchanged by {operation:?}"), unchanged, changed);
        }
        for (operation, sign) in
            operations()[..4].iter().flat_map(|&operation| [(operation, Unsigned), (operation, Signed)])
        {
            let answer = |a: &Int, b: &Int| {
                let shifts_too_far = operation == Binary::Shl && b.unsigned.0 >= width.into();
                (!shifts_too_far)
                    .then(|| a.wraps(operation, b, sign).map_or(Int::full(1), |wraps| Int::constant(wraps.into(), 1)))
            };
            let wraps = |a, b| {
                evaluate(operation, flags(0), a, b, width)
                    .map(|_| evaluate(operation, flags(1 << sign as u8), a, b, width).is_none().into())
            };
            lattice.check_binary(&format!("{operation:?} wraps {sign:?}"), answer, wraps);
        }
    }
}

#[test]
fn comparisons_are_sound_and_monotone() {
    for width in 1..=3 {
        let lattice = Lattice::new(width);
        for predicate in PREDICATES {
            let name = format!("{predicate:?} i{width}");
            lattice.check_binary(
                &name,
                |a, b| a.such_that(predicate, b),
                |a, b| holds(predicate, a, b, width).then_some(a),
            );
            for flags in [flags(0), flags(4)] {
                let is_defined = |a: u64, b: u64| !flags.strict || (a ^ b) >> (width - 1) == 0;
                let answer = |a: &Int, b: &Int| {
                    let has_answer = members(a).into_iter().any(|a| members(b).into_iter().any(|b| is_defined(a, b)));
                    has_answer.then(|| {
                        a.compare(predicate, b, flags).map_or(Int::full(1), |answer| Int::constant(answer.into(), 1))
                    })
                };
                lattice
                    .check_binary(&name, answer, |a, b| is_defined(a, b).then(|| holds(predicate, a, b, width).into()));
            }
        }
    }
}

#[test]
fn one_predicate_implies_another_only_if_it_always_does() {
    for (known, asked) in PREDICATES.into_iter().flat_map(|known| PREDICATES.map(|asked| (known, asked))) {
        let pairs = (0..64).map(|both| (both / 8, both % 8)).filter(|&(a, b)| holds(known, a, b, 3));
        let answers: Vec<_> = pairs.map(|(a, b)| holds(asked, a, b, 3)).collect();
        assert_eq!(known.implies(asked), answers.iter().all(|&answer| answer == answers[0]).then_some(answers[0]));
    }
}

#[test]
fn going_back_from_a_result_is_sound_and_monotone() {
    let lattice = Lattice::new(3);
    for operation in operations() {
        for right in [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|value| Int::constant(value, 3))
            .into_iter()
            .chain([Int::wrapping_range(2, 3, 3)])
        {
            let gives =
                |a, result| members(&right).into_iter().any(|b| evaluate(operation, flags(0), a, b, 3) == Some(result));
            let name = format!("back through {operation:?} {right}");
            lattice.check_binary(
                &name,
                |a, result| a.such_that_binary(operation, &right, result),
                |a, result| gives(a, result).then_some(a),
            );
        }
    }
}

#[test]
fn casts_and_counts_are_sound_and_monotone() {
    let (lattice, narrow) = (Lattice::new(4), Lattice::new(3));
    for flags in (0..8).map(flags) {
        for (cast, to) in [(CASTS[0], 1), (CASTS[0], 3), (CASTS[1], 6), (CASTS[2], 6)] {
            lattice.check_unary(
                &format!("{cast:?} {flags:?}"),
                |a| a.cast(cast, to, flags),
                |a| evaluate_cast(cast, flags, a, 4, to),
            );
        }
        for (cast, from, sources, to) in
            [(CASTS[0], 4, &lattice, 3), (CASTS[1], 3, &narrow, 4), (CASTS[2], 3, &narrow, 4)]
        {
            for result in (0..1 << to)
                .flat_map(|first| [0, 2, 5].map(|more| Int::wrapping_range(first, (first + more) & low_mask(to), to)))
            {
                let gives =
                    |a| evaluate_cast(cast, flags, a, from, to).filter(|&value| result.contains(value)).map(|_| a);
                sources.check_unary(
                    &format!("back through {cast:?}"),
                    |a| a.such_that_cast(cast, flags, &result),
                    gives,
                );
            }
        }
        lattice.check_unary(
            "abs",
            |a| a.absolute(flags),
            |a| (!flags.strict || a != 8).then(|| Signed.read(a, 4).unsigned_abs() as u64),
        );
        let counts = [
            (Count::Ones, u64::count_ones as fn(u64) -> u32),
            (Count::LeadingZeros, |a| a.leading_zeros() - 60),
            (Count::TrailingZeros, |a| (a | 16).trailing_zeros()),
        ];
        for (count, concrete) in counts {
            lattice.check_unary(
                &format!("{count:?}"),
                |a| a.count(count, flags),
                |a| (!flags.strict || a != 0).then(|| concrete(a).into()),
            );
        }
    }
    for (fact, members) in lattice.facts.iter().zip(&lattice.members) {
        let mut listed = fact.values(16).unwrap();
        listed.sort_unstable();
        assert_eq!(&listed, members);
    }
}

#[test]
fn the_parts_sharpen_each_other() {
    let multiples = Int::full(32).binary(Binary::Shl, &Int::constant(4, 32), flags(0)).unwrap();
    assert_eq!(
        multiples.such_that(Ult, &Int::constant(4096, 32)).unwrap().to_string(),
        "in [0, 4080] with bits 0xf clear"
    );
    let tripled = |flags| Int::full(8).binary(Binary::Mul, &Int::constant(3, 8), flags).unwrap();
    assert_eq!(tripled(flags(2)).to_string(), "in [-126, 126] and 0 modulo 3");
    assert!(tripled(flags(0)).is_full());
}

fn sample() -> impl Strategy<Value = Vec<u64>> {
    let near = |base: u64, step: u64| (0..6u64).prop_map(move |count| base.wrapping_add(count.wrapping_mul(step)));
    let base = prop_oneof![
        any::<u64>(),
        0..70u64,
        (0..64u32, 0..9u64).prop_map(|(bit, less)| (1u64 << bit).wrapping_sub(less))
    ];
    (base, prop_oneof![0..16u64, any::<u64>()])
        .prop_flat_map(move |(base, step)| prop::collection::vec(near(base, step), 1..4))
}

/// Two sets of values of one width, each with its fact. Narrow ones often touch, and wide ones reach far.
fn operands() -> impl Strategy<Value = [(Vec<u64>, Int); 2]> {
    let widths = prop::sample::select(vec![2u32, 3, 4, 5, 8, 17, 32, 63, 64, 64]);
    (sample(), sample(), widths).prop_map(|(a, b, width)| {
        [a, b].map(|values| {
            let values: Vec<_> = values.into_iter().map(|value| value & low_mask(width)).collect();
            let fact = abstraction(values.iter().copied(), width).unwrap();
            (values, fact)
        })
    })
}

fn pairs(a: &[u64], b: &[u64]) -> Vec<(u64, u64)> {
    a.iter().flat_map(|&x| b.iter().map(move |&y| (x, y))).collect()
}

fn keeps(fact: Option<Int>, value: u64) -> bool {
    fact.is_some_and(|fact| fact.contains(value))
}

/// Every interval within `-reach..=reach` that is not empty, with each of some congruences that it has members of.
fn intervals(reach: i128) -> Vec<(Interval, Vec<i128>)> {
    let bounds = (-reach..=reach).flat_map(|low| (low..=reach).map(move |high| (low, high)));
    let all = bounds.flat_map(|(low, high)| {
        [(1, 0), (3, 0), (3, 1), (5, 3)].map(|(modulus, remainder)| {
            let members = (low..=high).filter(|number| number.rem_euclid(modulus) == remainder).collect::<Vec<_>>();
            (Interval { low, high, congruence: Congruence::new(modulus as u128, remainder) }, members)
        })
    });
    all.filter(|(_, members)| !members.is_empty()).collect()
}

#[test]
fn intervals_keep_the_result_for_each_pair_of_members() {
    let all = intervals(7);
    for ((a, xs), (b, ys)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        let (joined, sums, products) = (a.join(*b), a.plus(*b), a.times(*b));
        let remainders = (b.low > 0).then(|| a.remainder_by(*b));
        let quotients = (b.low > 0 || b.high < 0).then(|| [false, true].map(|is_exact| a.divided_by(*b, is_exact)));
        for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
            let is_kept = joined.contains(x)
                && joined.contains(y)
                && sums.contains(x + y)
                && products.contains(x * y)
                && remainders.is_none_or(|remainders| remainders.contains(x % y))
                && quotients
                    .is_none_or(|[rounded, exact]| rounded.contains(x / y) && (x % y != 0 || exact.contains(x / y)));
            assert!(is_kept, "{x} of {a:?} and {y} of {b:?}");
        }
    }
}

#[test]
fn congruences_meet_in_their_common_members() {
    let all: Vec<_> =
        [1, 3, 5, 9, 15].into_iter().flat_map(|modulus| (0..9).map(move |at| Congruence::new(modulus, at))).collect();
    for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        for number in -45..45 {
            let is_common = a.contains(number) && b.contains(number);
            assert_eq!(a.meet(b).is_some_and(|both| both.contains(number)), is_common, "{number} of {a:?} and {b:?}");
        }
    }
    // A modulus that does not fit is forgotten, not cut short.
    for (modulus, other) in [(65535, 3), (65537, 3), (257, 259), (3 << 20, 65539)] {
        let both = Congruence::new(modulus, 7).meet(Congruence::new(other, 7)).unwrap();
        assert!((-3..3).all(|count| both.contains(7 + count * (modulus * other) as i128)), "{both:?}");
    }
}

#[test]
fn a_wrapping_range_holds_its_own_values_and_no_others() {
    for (first, last) in (0..256).map(|both| (both / 16, both % 16)) {
        let (range, length) = (Int::wrapping_range(first, last, 4), last.wrapping_sub(first) % 16);
        let is_inside = |value: u64| value.wrapping_sub(first) % 16 <= length;
        // One that wraps in both readings can only be approximated.
        let is_exact = first <= last || Signed.read(first, 4) <= Signed.read(last, 4);
        for value in (0..16).filter(|&value| is_exact || is_inside(value)) {
            assert_eq!(range.contains(value), is_inside(value), "{value} in {first} to {last}");
        }
    }
}

#[test]
fn a_product_beyond_every_type_still_wraps() {
    for value in [u64::MAX, u64::MAX - 2, 3 << 62, 1 << 63] {
        let factor = Int::constant(value, 64);
        assert!(keeps(factor.binary(Binary::Mul, &factor, flags(0)), value.wrapping_mul(value)));
        assert_eq!(factor.wraps(Binary::Mul, &factor, Unsigned), Some(true));
    }
}

proptest! {
    #![proptest_config(crate::domain::seeded())]

    #[test]
    fn wide_operations_are_sound(a in sample(), b in sample(), width in prop::sample::select(vec![7u32, 32, 63, 64, 64])) {
        let [a, b] = [a, b].map(|values| values.into_iter().map(|value| value & low_mask(width)).collect::<Vec<_>>());
        let [left, right] = [&a, &b].map(|values| abstraction(values.iter().copied(), width).unwrap());
        for (x, y) in a.iter().flat_map(|&x| b.iter().map(move |&y| (x, y))) {
            for (operation, flags) in operations().into_iter().flat_map(|one| flags_of(one).into_iter().map(move |flags| (one, flags))) {
                let Some(value) = evaluate(operation, flags, x, y, width) else { continue };
                let result = left.binary(operation, &right, flags).filter(|result| result.contains(value));
                prop_assert!(result.is_some(), "{:?} {:?} {} {}", operation, flags, x, y);
                prop_assert!(left.such_that_binary(operation, &right, &result.unwrap()).is_some_and(|back| back.contains(x)));
            }
            for predicate in PREDICATES.into_iter().filter(|&predicate| holds(predicate, x, y, width)) {
                prop_assert!(left.such_that(predicate, &right).is_some_and(|kept| kept.contains(x)));
                prop_assert_ne!(left.compare(predicate, &right, flags(0)), Some(false));
            }
            for (cast, to) in [(CASTS[0], 5), (CASTS[1], 64), (CASTS[2], 64)] {
                prop_assert!(left.cast(cast, to, flags(0)).unwrap().contains(evaluate_cast(cast, flags(0), x, width, to).unwrap()));
            }
        }
        let both = left.join(&right);
        prop_assert_eq!(both, right.join(&left));
        let wider = both.widened(&left, &b);
        prop_assert!(a.iter().chain(&b).all(|&value| wider.contains(value)));
    }

    /// These answers become flags, or remove an instruction.
    #[test]
    fn claims_about_an_operation_are_true([(a, left), (b, right)] in operands()) {
        let width = left.width();
        for ((x, y), operation) in pairs(&a, &b).into_iter().flat_map(|pair| operations().into_iter().map(move |one| (pair, one))) {
            let Some(value) = evaluate(operation, flags(0), x, y, width) else { continue };
            prop_assert!(keeps(left.binary(operation, &right, flags(0)), value), "{:?} {} {}", operation, x, y);
            prop_assert!(value == x || !left.is_unchanged_by(operation, &right), "{:?} {} {}", operation, x, y);
            for sign in [Unsigned, Signed].into_iter().filter(|_| flags_of(operation).len() == 4) {
                let wraps = evaluate(operation, flags(1 << sign as u8), x, y, width).is_none();
                prop_assert_ne!(left.wraps(operation, &right, sign), Some(!wraps), "{:?} {} {}", operation, x, y);
            }
        }
    }

    /// A condition may have left one result of many, or claim one where the operation is undefined.
    #[test]
    fn going_back_from_one_result_keeps_its_operand([(a, left), (b, _)] in operands()) {
        let (width, x) = (left.width(), a[0]);
        for (y, operation) in [b[0], b[0] % u64::from(width), 0].into_iter().flat_map(|y| operations().into_iter().map(move |one| (y, one))) {
            let value = evaluate(operation, flags(0), x, y, width);
            let back = left.such_that_binary(operation, &Int::constant(y, width), &Int::constant(value.unwrap_or(1), width));
            prop_assert!(value.is_none() || keeps(back, x), "{:?} {} {}", operation, x, y);
        }
    }

    #[test]
    fn unary_operations_are_sound([(a, fact), _] in operands(), flags in (0..8u8).prop_map(flags), less in 0..64u32) {
        let width = fact.width();
        let narrow = 1 + less % (width - 1);
        for x in a {
            let size = Signed.read(x, width).unsigned_abs() as u64;
            prop_assert!((flags.strict && size == 1 << (width - 1)) || keeps(fact.absolute(flags), size));
            let (leading, trailing) = (x.leading_zeros() - (64 - width), x.trailing_zeros().min(width));
            for (count, value) in [(Count::Ones, x.count_ones()), (Count::LeadingZeros, leading), (Count::TrailingZeros, trailing)] {
                prop_assert!((flags.strict && x == 0) || keeps(fact.count(count, flags), value.into()), "{:?} {}", count, x);
            }
            for (cast, to) in [(CASTS[0], narrow), (CASTS[1], 64), (CASTS[2], 64)] {
                let Some(value) = evaluate_cast(cast, flags, x, width, to) else { continue };
                prop_assert!(keeps(fact.cast(cast, to, flags), value), "{:?} {}", cast, x);
                prop_assert!(keeps(fact.such_that_cast(cast, flags, &Int::constant(value, to)), x), "{:?} {}", cast, x);
            }
            for sign in [Unsigned, Signed].into_iter().filter(|&sign| fact.fits(narrow, sign)) {
                prop_assert_eq!(sign.read(x & low_mask(narrow), narrow), sign.read(x, width));
            }
            prop_assert!(!fact.is_non_negative() || Signed.read(x, width) >= 0);
        }
    }

    /// A switch loses its default if its cases are as many as the values.
    #[test]
    fn meeting_widening_and_listing_lose_no_value([(a, left), (b, right)] in operands(), most in 1..70u64) {
        let (both, width) = (left.join(&right), left.width());
        let listed = left.values(most);
        for &x in &a {
            prop_assert!(keeps(left.meet(&right.join(&Int::constant(x, width))), x));
            prop_assert!(both.widened(&right, &b).contains(x));
            prop_assert!(listed.as_ref().is_none_or(|listed| listed.contains(&x)));
        }
    }
}
