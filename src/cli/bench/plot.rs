//! Speed-up against ideal scaling, and the rates themselves, as SVG.

use super::report::{Report, Run};
use crate::{Error, Result};
use plotters::{coord::Shift, prelude::*};

const FONT: &str = "sans-serif";
const IDEAL: RGBColor = RGBColor(150, 150, 150);
const GRID: RGBColor = RGBColor(230, 230, 230);
const LEGEND_ROW: u32 = 22;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

struct Series<'a> {
    runs: Vec<&'a Run>,
    color: RGBColor,
}

pub fn draw(report: &Report) -> Result<String> {
    let mut all = Vec::<Series>::new();
    for run in &report.runs {
        let [red, green, blue] = colorous::CATEGORY10[all.len() % 10].into_array();
        match all.iter_mut().find(|series| series.runs[0].series() == run.series()) {
            Some(series) => series.runs.push(run),
            None => all.push(Series { runs: vec![run], color: RGBColor(red, green, blue) }),
        }
    }
    let mut svg = String::new();
    let size = (960, 460 + LEGEND_ROW * (all.len() as u32 + 1));
    page(&SVGBackend::with_string(&mut svg, size).into_drawing_area(), &report.machine(), &all).map_err(Error::new)?;
    Ok(svg)
}

fn page(area: &Area, title: &str, all: &[Series]) -> Drawn {
    area.fill(&WHITE)?;
    let (charts, below) = area.margin(12, 0, 0, 0).titled(title, (FONT, 20))?.split_vertically(410);
    let (left, right) = charts.split_horizontally(480);
    chart(&left, "speed-up", all, |run| run.speedup, true)?;
    chart(&right, "million rays a second", all, |run| run.mrays_per_s, false)?;
    legend(&below, all)?;
    area.present()
}

fn chart(area: &Area, name: &str, all: &[Series], value: fn(&Run) -> f64, has_ideal: bool) -> Drawn {
    let runs = || all.iter().flat_map(|series| &series.runs);
    let most = runs().map(|run| run.threads).max().unwrap_or(1);
    let top = runs().map(|run| value(run)).fold(if has_ideal { most as f64 } else { 0.0 }, f64::max);
    let mut builder = ChartBuilder::on(area);
    builder.margin(20).x_label_area_size(45).y_label_area_size(65);
    let mut chart = builder.build_cartesian_2d(0..most, 0.0..1.05 * top)?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("threads").y_desc(name).label_style((FONT, 16));
    mesh.max_light_lines(1).light_line_style(TRANSPARENT).bold_line_style(GRID).draw()?;
    if has_ideal {
        chart.draw_series(LineSeries::new([(0, 0.0), (most, most as f64)], IDEAL))?;
    }
    all.iter().try_for_each(|series| {
        let points = series.runs.iter().map(|run| (run.threads, value(run)));
        chart.draw_series(LineSeries::new(points, series.color.filled().stroke_width(2)).point_size(3)).map(drop)
    })
}

fn legend(area: &Area, all: &[Series]) -> Drawn {
    let named = all.iter().map(|series| {
        let [scene, tile, simd] = series.runs[0].series();
        // XML cannot hold the control characters that a file's name can.
        (format!("{}, tile {tile}, {simd}", scene.replace(char::is_control, " ")), series.color)
    });
    for (row, (name, color)) in [("ideal scaling".to_owned(), IDEAL)].into_iter().chain(named).enumerate() {
        let y = row as i32 * LEGEND_ROW as i32;
        area.draw(&PathElement::new([(85, y + 6), (115, y + 6)], color.stroke_width(2)))?;
        area.draw(&Text::new(name, (125, y), (FONT, 16)))?;
    }
    Ok(())
}
