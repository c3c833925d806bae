//! The memory that a process's control groups allow, under version 1 or 2.

use std::{fs, path::Path};

/// The tightest limit of the process's groups and their ancestors. `groups` is the text of `/proc/self/cgroup`, and
/// `mounts` that of `/proc/self/mountinfo`.
pub(super) fn memory_limit(groups: &str, mounts: &str) -> Option<u64> {
    mounts.lines().filter_map(|mount| limit_under(mount, groups)).min()
}

fn limit_under(mount: &str, groups: &str) -> Option<u64> {
    let (place, file_system) = mount.split_once(" - ")?;
    // Version 2 has one hierarchy, which is listed with no controller's name.
    let (controller, limit_file) = match file_system.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup2", ..] => ("", "memory.max"),
        ["cgroup", .., options] if lists(options, "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let group = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        lists(controllers, controller).then_some(Path::new(group))
    })?;
    // A container sees only the part of the hierarchy below `root`.
    let mut fields = place.split(' ').skip(3);
    let root = fields.next()?;
    let mount_point = Path::new(fields.next()?);
    let limit_of =
        |group: &Path| fs::read_to_string(mount_point.join(group).join(limit_file)).ok()?.trim().parse().ok();
    group.strip_prefix(root).ok()?.ancestors().filter_map(limit_of).min()
}

fn lists(list: &str, name: &str) -> bool {
    list.split(',').any(|item| item == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit in a hierarchy of `files`, mounted as `mount` says with `@` for its place.
    fn limit(groups: &str, mount: &str, files: &[(&str, &str)]) -> Option<u64> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        let mount = mount.replace('@', folder.path().to_str().unwrap());
        memory_limit(groups, &format!("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n{mount}\n"))
    }

    #[test]
    fn a_task_of_slurm_has_the_tightest_limit_above_it() {
        let mount = "30 22 0:26 / @ rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";
        let files = [
            ("slurm/memory.max", "9000"),
            ("slurm/job_7/memory.max", "4000"),
            ("slurm/job_7/step_0/memory.max", "5000"),
            ("slurm/job_7/step_0/task_0/memory.max", "max"),
            ("slurm/job_8/memory.max", "1000"),
        ];
        assert_eq!(limit("0::/slurm/job_7/step_0/task_0\n", mount, &files), Some(4000));
        assert_eq!(limit("0::/user.slice\n", mount, &files), None);
    }

    #[test]
    fn version_one_follows_the_memory_controller() {
        let mount = "40 22 0:36 / @ rw - cgroup cgroup rw,memory";
        let groups = "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n0::/other\n";
        let files = [
            ("memory.limit_in_bytes", "9223372036854771712"),
            ("slurm/job_7/memory.limit_in_bytes", "4000"),
            ("other/memory.limit_in_bytes", "1000"),
        ];
        assert_eq!(limit(groups, mount, &files), Some(4000));
    }

    #[test]
    fn a_container_has_its_own_group_at_the_mount_point() {
        let mount = "40 22 0:36 /docker/ab @ ro - cgroup cgroup rw,memory";
        assert_eq!(limit("4:memory:/docker/ab\n", mount, &[("memory.limit_in_bytes", "4000")]), Some(4000));
        assert_eq!(limit("0::/\n", "30 22 0:26 / @ ro - cgroup2 cgroup rw", &[("memory.max", "4000")]), Some(4000));
    }
}
