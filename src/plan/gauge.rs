//! A family of Prometheus gauges, as a plain value.

pub struct Gauge {
    pub name: &'static str,
    pub help: &'static str,
    pub labels: &'static [&'static str],
    /// Label values in the order of `labels`, and the number.
    pub samples: Vec<(Vec<String>, f64)>,
}

impl Gauge {
    pub fn new<'a, const N: usize>(
        name: &'static str,
        help: &'static str,
        labels: &'static [&'static str; N],
        samples: impl IntoIterator<Item = ([&'a str; N], f64)>,
    ) -> Self {
        let samples = samples.into_iter().map(|(values, number)| (values.map(str::to_owned).into(), number)).collect();
        Self { name, help, labels, samples }
    }
}
