//! `spherule info`.

use super::{args::SceneArgs, print, tell};
use crate::{Result, job::Summary, load::Loader, math::in_digits};
use std::{collections::BTreeMap, process::ExitCode};

/// The text names this many types or chains; JSON names them all.
const MOST_NAMES: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let scene = args.scene.open([])?;
    let path = &args.scene.input.path;
    let frame = scene.animation.frame;
    // Only the scene shows what its keys do to the file.
    let is_changed = args.scene.changes_what_is_drawn();
    let summary = match (&scene.particles[..], &scene.meshes[..]) {
        ([particles], _) if particles.file == *path && !is_changed => {
            let assembly = particles.style.assembly.as_ref().map(|name| name.0.as_str());
            Summary::of_particles(path, particles.topology.as_deref(), frame, assembly)
        }
        (_, [mesh]) if mesh.file == *path => {
            let file = Summary::of_mesh(path, scene.animation.frames_per_second())?;
            if is_changed || args.scene.input.frame.is_some() {
                Summary::of_scene(&mut Loader::new(scene)?).map(|drawn| with_choices(drawn, file))
            } else {
                Ok(file)
            }
        }
        _ => Summary::of_scene(&mut Loader::new(scene)?),
    }?;
    summary.notices.iter().for_each(tell);
    if args.json { print(format_args!("{:#}", serde_json::json!(summary))) } else { print(table(&summary)) }
}

/// What is `drawn` of a model, and what else its `file` offers.
fn with_choices(mut drawn: Summary, file: Summary) -> Summary {
    for name in ["cameras", "lights"] {
        drawn.others.remove(name);
        drawn.others.extend(file.others.get(name).map(|&count| (name, count)));
    }
    Summary { format: file.format, variants: file.variants, animations: file.animations, ..drawn }
}

fn table(summary: &Summary) -> String {
    let mut rows = vec![("format", summary.format.to_owned()), ("frames", summary.frames.to_string())];
    let counts =
        [("spheres", summary.spheres), ("triangles", summary.triangles)].into_iter().chain(summary.others.clone());
    rows.extend(counts.filter(|&(_, count)| count > 0).map(|(name, count)| (name, count.to_string())));
    rows.extend(summary.bounds.map(|[low, high]| ("bounds", format!("{} to {}", point(low), point(high)))));
    rows.extend(summary.radius.map(|[least, most]| ("radius", format!("{least:?} to {most:?}"))));
    rows.extend(
        [("elements", &summary.elements), ("types", &summary.types), ("chains", &summary.chains)]
            .map(|(name, counts)| (name, tally(counts))),
    );
    if let Some(cell) = summary.cell {
        let periodic = ["a", "b", "c"].into_iter().zip(cell.periodic).filter_map(|(edge, is)| is.then_some(edge));
        rows.push(("cell", format!("{} from {}", cell.edges.map(point).join(" "), point(cell.corner))));
        rows.push(("periodic", periodic.collect::<Vec<_>>().join(", ")));
    }
    rows.extend([("columns", summary.columns.join(", ")), ("assemblies", summary.assemblies.join(", "))]);
    let quoted = |names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", ");
    let clips = summary.animations.iter().map(|clip| format!("{:?} ({} s)", clip.name, short(clip.seconds)));
    rows.push(("variants", quoted(&summary.variants)));
    rows.push(("animations", Vec::from_iter(clips).join(", ")));
    if !summary.material_names.is_empty() {
        rows.retain(|(name, _)| *name != "materials");
        rows.push(("materials", quoted(&summary.material_names)));
    }
    rows.extend(summary.secondary.clone().map(|letters| ("secondary", letters)));
    rows.extend(summary.area.map(|area| ("area", short(area))));
    if let Some(grid) = summary.grid {
        let [least, most] = grid.range.map(|end| short(end.into()));
        rows.push((
            "grid",
            format!("{}, from {least} to {most}", grid.size.map(|points| points.to_string()).join("x")),
        ));
    }
    let lines = rows.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name:12}{value}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// Six significant digits, which is what the file's numbers keep.
fn short(value: f64) -> String {
    in_digits(value, 6)
}

fn point(point: [f64; 3]) -> String {
    format!("({})", point.map(short).join(", "))
}

fn tally(counts: &BTreeMap<String, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let named = counts.iter().take(MOST_NAMES).map(|(name, count)| format!("{name} ({count})"));
    let more = (counts.len() > MOST_NAMES).then(|| format!("and {} more", counts.len() - MOST_NAMES));
    named.chain(more).collect::<Vec<_>>().join(", ")
}
