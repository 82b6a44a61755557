//! A scatter plot as SVG, which stands alone or sits inside a page.

use quick_xml::escape::escape;

/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

const WIDTH: f64 = 520.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = 496.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 304.0;
const LEGEND: f64 = 366.0;

pub struct Scatter {
    /// The name of its file, without `.svg`.
    pub name: String,
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub label: &'static str,
    /// Its values are parts of 1.
    pub is_share: bool,
}

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

/// Neither value is negative.
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Shown on hover.
    pub label: Option<String>,
}

impl Scatter {
    /// Named after its variables, the vertical one first. None when there are no points.
    pub fn of(x: Axis, y: Axis, (down, across): (&str, &str), mut series: Vec<Series>) -> Option<Self> {
        series.retain(|series| !series.points.is_empty());
        let mut title = format!("{down} against {across}");
        let name = title.to_lowercase().replace(' ', "_");
        title[..1].make_ascii_uppercase();
        (!series.is_empty()).then_some(Self { name, title, x, y, series })
    }

    pub fn svg(&self) -> String {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let x = Scale::new(self.x, points().map(|point| point.x), LEFT, RIGHT);
        let y = Scale::new(self.y, points().map(|point| point.y), BOTTOM, TOP);
        let (radius, opacity) = if points().count() > 300 { (2.0, 0.4) } else { (4.0, 0.7) };
        let height = LEGEND + 18.0 * self.series.len().div_ceil(2) as f64 - 6.0;
        let title = escape(&self.title);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' width='{WIDTH}' role='img' \
             font-family='sans-serif' font-size='12' fill='#222'>\n<title>{title}</title>\n\
             <rect width='100%' height='100%' fill='#fff'/>\n\
             <text x='{LEFT}' y='24' font-size='13' font-weight='bold'>{title}</text>\n{}",
            self.axes(&x, &y)
        );
        for (index, series) in self.series.iter().enumerate() {
            svg += &format!("<g fill='{}' fill-opacity='{opacity}'>\n", COLOURS[index % COLOURS.len()]);
            for point in &series.points {
                let hover = point.label.as_ref().map(|label| format!("<title>{}</title>", escape(label)));
                let (cx, cy, hover) = (x.place(point.x), y.place(point.y), hover.unwrap_or_default());
                svg += &format!("<circle cx='{cx:.1}' cy='{cy:.1}' r='{radius}'>{hover}</circle>\n");
            }
            svg += &format!("</g>\n{}", legend(index, &series.name));
        }
        svg + "</svg>\n"
    }

    fn axes(&self, x: &Scale, y: &Scale) -> String {
        let mut svg = String::new();
        for (at, label) in x.ticks() {
            svg += &format!("<path d='M{at:.1} {TOP}V{BOTTOM}' stroke='#ddd'/>\n");
            svg += &format!("<text x='{at:.1}' y='{}' text-anchor='middle'>{label}</text>\n", BOTTOM + 18.0);
        }
        for (at, label) in y.ticks() {
            svg += &format!("<path d='M{LEFT} {at:.1}H{RIGHT}' stroke='#ddd'/>\n");
            svg += &format!("<text x='{}' y='{at:.1}' dy='4' text-anchor='end'>{label}</text>\n", LEFT - 8.0);
        }
        let (across, down) = ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0);
        svg += &format!("<text x='{across}' y='{}' text-anchor='middle'>{}</text>\n", BOTTOM + 38.0, self.x.label);
        svg + &format!(
            "<text transform='translate(16 {down}) rotate(-90)' text-anchor='middle'>{}</text>\n",
            self.y.label
        )
    }
}

fn legend(index: usize, name: &str) -> String {
    let (x, y) = (LEFT + (index % 2) as f64 * (RIGHT - LEFT) / 2.0, LEGEND + (index / 2) as f64 * 18.0);
    let mark =
        format!("<rect x='{x}' y='{}' width='10' height='10' fill='{}'/>", y - 9.0, COLOURS[index % COLOURS.len()]);
    format!("{mark}<text x='{}' y='{y}'>{}</text>\n", x + 16.0, escape(name))
}

/// Runs from 0 to a round number, in at most five steps.
struct Scale {
    /// How many labelled units make 1.
    unit: f64,
    suffix: &'static str,
    step: u64,
    steps: u64,
    start: f64,
    end: f64,
}

impl Scale {
    fn new(axis: Axis, values: impl Iterator<Item = f64>, start: f64, end: f64) -> Self {
        let (unit, suffix) = if axis.is_share { (100.0, "%") } else { (1.0, "") };
        let greatest = (values.fold(0.0, f64::max) * unit).ceil().max(1.0) as u64;
        let mut round_steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = round_steps.find(|step| step * 5 >= greatest).unwrap_or(greatest);
        Self { unit, suffix, step, steps: greatest.div_ceil(step), start, end }
    }

    fn place(&self, value: f64) -> f64 {
        self.start + (self.end - self.start) * value * self.unit / (self.step * self.steps) as f64
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let values = (0..=self.steps).map(|index| index * self.step);
        values.map(|value| (self.place(value as f64 / self.unit), format!("{value}{}", self.suffix)))
    }
}
