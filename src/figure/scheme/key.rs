//! The names that a scheme's colours stand for.

use super::{Rule, Scheme};
use crate::{
    figure::{
        Context,
        data::{Kind, position, sorted},
        model::Kept,
    },
    formats::particles::Labels,
    parallel,
};
use std::collections::HashMap;

impl Scheme<'_> {
    /// A title, and each name among the `kept` particles with one of those that have its colour. None unless the
    /// colours stand for names.
    pub fn key(&self, context: &Context, kept: &Kept) -> Option<(&'static str, Vec<(String, usize)>)> {
        let frame = context.frame;
        let first_of_each = |count: usize, class: &(dyn Fn(usize) -> usize + Sync)| {
            let runs = parallel::map(frame.spheres.len(), |run| {
                let mut firsts = vec![None; count + 1];
                run.rev().filter(|&at| kept.has(at)).for_each(|at| firsts[class(at).min(count)] = Some(at));
                firsts
            });
            Vec::from_iter((0..count).map(|class| runs.iter().find_map(|firsts| firsts[class])))
        };
        let in_order = |kind: Kind, Labels { names, .. }: &Labels, class: &(dyn Fn(usize) -> usize + Sync)| {
            let overrides = Kind::overrides(context.style).filter(|&(own, _)| own == kind).flat_map(|(_, table)| table);
            let renamed =
                overrides.filter_map(|(name, keys)| Some((&names[position(names.iter(), name)?], keys.name.as_ref()?)));
            let renamed: HashMap<_, _> = renamed.collect();
            let called = |name: &String| renamed.get(name).copied().unwrap_or(name).clone();
            let firsts: HashMap<_, _> = names.iter().zip(first_of_each(names.len(), class)).collect();
            sorted(names).into_iter().filter_map(|name| firsts[&name].map(|at| (called(&name), at))).collect()
        };
        match &self.rule {
            Rule::Named(labels, _) => {
                let is_own = |kind: &Kind| kind.labels(frame).is_some_and(|own| std::ptr::eq(own, *labels));
                let kind = Kind::ALL.into_iter().rfind(is_own)?;
                Some((kind.singular(), in_order(kind, labels, &|at| labels.indices[at] as usize)))
            }
            Rule::Complex { residues, is_polymer, chains: Some((chains, _)), .. } => {
                let has_full_shade =
                    |at: usize| is_polymer[residues.indices[at] as usize] && self.index(at).is_multiple_of(2);
                let chain = |at: usize| if has_full_shade(at) { chains.indices[at] as usize } else { usize::MAX };
                Some(("chain", in_order(Kind::Chain, chains, &chain)))
            }
            Rule::ByResidue(coloring, indices) => {
                let (title, names) = coloring.names()?;
                let firsts = names.into_iter().zip(first_of_each(names.len(), &|at| indices[at] as usize));
                Some((title, firsts.filter_map(|(name, first)| Some((name.to_owned(), first?))).collect()))
            }
            _ => None,
        }
    }
}
