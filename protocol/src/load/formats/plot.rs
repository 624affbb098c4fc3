//! Line plots over time, as SVG.

use crate::load::IntervalReport;

/// The drawing's size, and the plotted area within it.
const SIZE: [f64; 2] = [420.0, 190.0];
const LEFT: f64 = 46.0;
const RIGHT: f64 = 406.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 164.0;

/// About how many steps an axis has.
const STEPS: f64 = 4.0;

/// A name, and the figure that it stands for.
pub type Series = (&'static str, fn(&IntervalReport) -> Option<f64>);

/// A figure with a caption. It is empty if there is nothing to plot.
pub fn plot(title: &str, series: &[Series], threshold: Option<f64>, samples: &[IntervalReport]) -> String {
    let values = series.iter().flat_map(|(_, figure)| samples.iter().filter_map(figure));
    let (Some(highest), Some(last)) = (values.reduce(f64::max), samples.last()) else { return String::new() };
    let highest = highest.max(threshold.unwrap_or(0.0)).max(STEPS);
    let y_step = round_step(highest / STEPS);
    let y_steps = (highest / y_step).ceil();
    let x = |seconds: f64| LEFT + (RIGHT - LEFT) * seconds / last.seconds;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * value / (y_steps * y_step);
    let across = |class: &str, y: f64| format!(r#"<path class="{class}" d="M{LEFT} {y:.1}H{RIGHT}"/>"#);

    let (mut svg, mut legend) = (String::new(), String::new());
    for value in (0..=y_steps as u32).map(|step| f64::from(step) * y_step) {
        svg += &across("grid", y(value));
        svg +=
            &format!(r#"<text x="{}" y="{:.1}" text-anchor="end">{}</text>"#, LEFT - 6.0, y(value) + 4.0, value as f32);
    }
    let x_step = round_step(last.seconds / (2.0 * STEPS));
    for seconds in (0..=(last.seconds / x_step) as u32).map(|step| f64::from(step) * x_step) {
        let (x, y) = (x(seconds), BOTTOM + 18.0);
        svg += &format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{} s</text>"#, seconds as f32);
    }
    for (index, (name, figure)) in series.iter().enumerate() {
        let point = |sample: &IntervalReport| Some(format!("{:.1},{:.1}", x(sample.seconds), y(figure(sample)?)));
        let points: Vec<_> = samples.iter().filter_map(point).collect();
        // The first point is repeated so that a lone one is drawn, as a dot.
        let first = points.first().cloned().unwrap_or_default();
        svg += &format!(r#"<polyline class="series{index}" points="{first} {}"/>"#, points.join(" "));
        legend += &format!(r#"<span class="series{index}">{name}</span>"#);
    }
    if let Some(threshold) = threshold {
        svg += &across("threshold", y(threshold));
        legend += r#"<span class="threshold">threshold</span>"#;
    }
    let [width, height] = SIZE;
    format!(
        r#"<figure><figcaption><b>{title}</b>{legend}</figcaption>
<svg viewBox="0 0 {width} {height}" role="img" aria-label="{title}">{svg}</svg></figure>
"#
    )
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power)
}
