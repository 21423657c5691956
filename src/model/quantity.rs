//! Resource quantities, exactly: whole billionths in 128 bits, never floats.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Fields, Map, Text, slim};

/// A quantity as it was written. It is parsed by the rule that needs it, so that one absurd
/// value cannot stop a pass that never looks at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Quantity(pub Text);

pub type Quantities = Map<Quantity>;

slim! {
    pub struct Resources {
        requests: Quantities,
        limits: Quantities,
    }
}

impl Fields for Quantity {}

impl Quantity {
    pub fn amount(self) -> Result<Amount> {
        self.0.parse()
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text.into())),
            Value::Number(number) => Ok(Self(number.to_string().into())),
            _ => Err(serde::de::Error::custom("expected a quantity such as 500m or 2Gi")),
        }
    }
}

/// A quantity's value. Sums saturate, far above any value that parses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(i128);

const BILLION: i128 = 1_000_000_000;
/// 10^24 units, in billionths: 150,000 of these still add up exactly.
const LARGEST: i128 = 10_i128.pow(33);
const LONGEST_TEXT: usize = 64;
const LARGEST_EXPONENT: u32 = 100;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

impl Amount {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(BILLION);

    pub fn units(units: i128) -> Self {
        Self(units.saturating_mul(BILLION))
    }

    /// Whole units, rounded up.
    pub fn ceil(self) -> i128 {
        self.0.div_euclid(BILLION) + i128::from(self.0.rem_euclid(BILLION) != 0)
    }

    /// Thousandths, rounded up.
    pub fn ceil_thousandths(self) -> i128 {
        Self(self.0.saturating_mul(1000)).ceil()
    }

    pub fn thousandths(thousandths: i128) -> Self {
        Self(thousandths.saturating_mul(BILLION / 1000))
    }

    /// For ratios that are shown or scored, never for comparing quantities.
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / BILLION as f64
    }

    /// The exact value, with the suffix that people use for this resource.
    pub fn written_for(self, resource: &str) -> String {
        if self.0 == 0 || !counts_bytes(resource) {
            return self.to_string();
        }
        let whole = |unit: i128| self.0 % (unit * BILLION) == 0;
        let binary = BINARY.iter().zip(1..7).map(|(suffix, power)| (1024_i128.pow(power), suffix));
        let decimal = DECIMAL[4..].iter().zip(1..7).map(|(suffix, power)| (1000_i128.pow(power), suffix));
        match binary.chain(decimal).filter(|(unit, _)| whole(*unit)).max() {
            Some((unit, suffix)) => format!("{}{suffix}", self.0 / BILLION / unit),
            None => self.to_string(),
        }
    }
}

pub fn counts_bytes(resource: &str) -> bool {
    ["memory", "storage", "hugepages-"].iter().any(|word| resource.contains(word))
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = (0..=3).rev().find(|step| self.0 % 1000_i128.pow(*step) == 0).unwrap_or(0);
        write!(f, "{}{}", self.0 / 1000_i128.pow(step), DECIMAL[step as usize])
    }
}

impl FromStr for Amount {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            bail!("a quantity of {} characters is too long (the limit is {LONGEST_TEXT})", text.len());
        }
        let malformed = || anyhow!("{text:?} is not a quantity such as 500m or 2Gi");
        let absurd = || anyhow!("the quantity {text:?} is out of range (the limit is 1e24)");
        let trimmed = text.trim();
        let unsigned = trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed);
        let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return Err(malformed());
        }
        let (factor, exponent) = if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
            (1024_i128.pow(index as u32 + 1), 0)
        } else if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
            (1, index as i64 * 3 - 9)
        } else {
            let exponent = suffix.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<i64>().ok());
            (1, exponent.ok_or_else(malformed)?)
        };
        if exponent.unsigned_abs() > LARGEST_EXPONENT.into() {
            return Err(absurd());
        }
        let digits = whole.bytes().chain(fraction.bytes()).map(|digit| i128::from(digit - b'0'));
        let billionths = scale(digits, factor, exponent + 9 - fraction.len() as i64);
        let billionths = billionths.filter(|value| *value <= LARGEST).ok_or_else(absurd)?;
        Ok(Self(if trimmed.starts_with('-') { -billionths } else { billionths }))
    }
}

/// `digits × factor × 10^shift`, rounded up as the API server does. Long multiplication from the
/// last digit keeps a long fraction from overflowing.
fn scale(digits: impl DoubleEndedIterator<Item = i128>, factor: i128, shift: i64) -> Option<i128> {
    let mut digits = digits.rev();
    let (mut total, mut inexact) = (0, false);
    for _ in shift..0 {
        total += digits.next().unwrap_or(0) * factor;
        inexact |= total % 10 != 0;
        total /= 10;
    }
    for (digit, place) in digits.zip(shift.max(0) as u32..).filter(|(digit, _)| *digit != 0) {
        total = total.checked_add(10_i128.checked_pow(place)?.checked_mul(digit * factor)?)?;
    }
    total.checked_add(inexact.into())
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Amount {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// Amounts by resource name, in name order. An absent resource counts as zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts(Vec<(Text, Amount)>);

impl Amounts {
    pub fn parse(quantities: &Quantities) -> Result<Self> {
        let parse = |(name, quantity): &(Text, Quantity)| match quantity.amount() {
            Ok(amount) if amount < Amount::ZERO => bail!("{name}: the quantity {:?} is negative", quantity.0),
            Ok(amount) => Ok((*name, amount)),
            Err(error) => Err(error.context(*name)),
        };
        quantities.iter().map(parse).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, name: Text) -> Amount {
        self.0.iter().find(|(known, _)| *known == name).map_or(Amount::ZERO, |(_, amount)| *amount)
    }

    pub fn names(&self, name: Text) -> bool {
        self.0.iter().any(|(known, _)| *known == name)
    }

    /// As the API server stores them.
    pub fn in_thousandths(mut self) -> Self {
        self.0.iter_mut().for_each(|(_, amount)| *amount = Amount::thousandths(amount.ceil_thousandths()));
        self
    }

    pub fn entry(&mut self, name: Text) -> &mut Amount {
        let index = self.0.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            let index = self.0.partition_point(|(known, _)| *known < name);
            self.0.insert(index, (name, Amount::ZERO));
            index
        });
        &mut self.0[index].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (Text, Amount)> {
        self.0.iter().copied()
    }

    pub fn add(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| *self.entry(name) += amount);
    }

    pub fn subtract(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| *self.entry(name) += Amount::ZERO - amount);
    }

    /// Raises each amount to at least the other's.
    pub fn raise(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            let entry = self.entry(name);
            *entry = amount.max(*entry);
        }
    }
}

impl FromIterator<(Text, Amount)> for Amounts {
    fn from_iter<I: IntoIterator<Item = (Text, Amount)>>(entries: I) -> Self {
        let mut amounts = Self::default();
        entries.into_iter().for_each(|(name, amount)| *amounts.entry(name) += amount);
        amounts.0.shrink_to_fit();
        amounts
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn amount(text: &str) -> Amount {
        text.parse().unwrap()
    }

    #[test]
    fn equal_values_are_equal_however_written() {
        for (a, b) in
            [("0.1", "100m"), ("1.5Gi", "1536Mi"), ("1e3", "1k"), ("1E", "1e18"), (".5", "+500m"), ("5.", "5")]
        {
            assert_eq!(amount(a), amount(b), "{a} and {b}");
        }
        assert!(amount("9007199254740993") > amount("9007199254740992"));
    }

    #[test]
    fn rounds_up_to_billionths() {
        assert_eq!(amount("1e-30"), amount("1n"));
        assert_eq!(amount("0.3333333333333333333333333333333333333333333Ki"), amount("341.333333334"));
        assert_eq!(amount("0e50"), Amount::ZERO);
        assert_eq!(amount("2001m").ceil(), 3);
    }

    #[test]
    fn refuses_the_malformed_and_the_absurd() {
        for text in ["", ".", "1.2.3", "1K", "1e", "Gi", "1 Gi", "--1", "1e999999999", "1e-999999999", "2e24", "1e1.5"]
        {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }

    #[test]
    fn is_written_with_the_resources_own_suffixes() {
        assert_eq!(amount("1024").written_for("requests.cpu"), "1024");
        assert_eq!(amount("2.5").written_for("cpu"), "2500m");
        assert_eq!(amount("1536Mi").written_for("limits.memory"), "1536Mi");
        assert_eq!(amount("2G").written_for("memory"), "2G");
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn what_is_written_reads_back(value in -LARGEST..LARGEST, power in 0..60u32, resource in "cpu|memory") {
            for amount in [Amount(value), Amount::units((value % 1000) << power)] {
                prop_assert_eq!(amount.written_for(&resource).parse::<Amount>().unwrap(), amount);
            }
        }

        #[test]
        fn agrees_with_integer_arithmetic(whole in 0..1000i128, thousandths in 0..1000i128, power in 1..7u32) {
            let text = format!("{whole}.{thousandths:03}{}", BINARY[power as usize - 1]);
            prop_assert_eq!(amount(&text).0, (whole * 1000 + thousandths) * 1_000_000 * 1024i128.pow(power));
        }

        #[test]
        fn never_panics(text in "[-+0-9.eEKMGinum é]{0,70}") {
            prop_assert!(text.parse::<Amount>().ok().is_none_or(|amount| amount.0.abs() <= LARGEST));
        }
    }
}
