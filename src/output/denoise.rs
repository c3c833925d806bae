//! Intel Open Image Denoise 2, loaded when it is first asked for.

#![allow(unsafe_code, reason = "calls into a C library")]

use crate::{Error, ErrorKind, Result};
use glam::Vec3;
use libloading::Library;
use std::{
    env,
    ffi::{CStr, c_char, c_int, c_void},
    path::PathBuf,
    ptr,
    sync::OnceLock,
};

const LIBRARY: &str = if cfg!(windows) {
    "OpenImageDenoise.dll"
} else if cfg!(target_os = "macos") {
    "libOpenImageDenoise.2.dylib"
} else {
    "libOpenImageDenoise.so.2"
};
/// Where a conda environment keeps it.
const CONDA_FOLDER: &str = if cfg!(windows) { r"Library\bin" } else { "lib" };
const HOW_TO_GET_IT: &str = "run `conda install -c conda-forge openimagedenoise` and activate that environment, \
    or set SPHERULE_OIDN to the library's path";
const DEVICE_TYPE_CPU: c_int = 1;
const FORMAT_FLOAT3: c_int = 3;

type Handle = *mut c_void;
type Name = *const c_char;

/// The functions of `oidn.h` that we call, with their signatures there.
pub(super) struct Denoiser {
    new_device: unsafe extern "C" fn(c_int) -> Handle,
    set_device_int: unsafe extern "C" fn(Handle, Name, c_int),
    commit_device: unsafe extern "C" fn(Handle),
    device_error: unsafe extern "C" fn(Handle, *mut Name) -> c_int,
    release_device: unsafe extern "C" fn(Handle),
    new_filter: unsafe extern "C" fn(Handle, Name) -> Handle,
    set_image: unsafe extern "C" fn(Handle, Name, *mut c_void, c_int, usize, usize, usize, usize, usize),
    set_bool: unsafe extern "C" fn(Handle, Name, bool),
    commit_filter: unsafe extern "C" fn(Handle),
    execute_filter: unsafe extern "C" fn(Handle),
    release_filter: unsafe extern "C" fn(Handle),
    _library: Library,
}

impl Denoiser {
    /// The library, once it has filtered one pixel; or how to get it.
    pub(super) fn get() -> Result<&'static Self> {
        static LOADED: OnceLock<Result<Denoiser>> = OnceLock::new();
        let loaded = LOADED.get_or_init(|| {
            let in_conda =
                env::var_os("CONDA_PREFIX").map(|prefix| PathBuf::from(prefix).join(CONDA_FOLDER).join(LIBRARY));
            let named = env::var_os("SPHERULE_OIDN").map(PathBuf::from);
            let path = named.or(in_conda.filter(|path| path.exists())).unwrap_or(LIBRARY.into());
            let denoiser = Self::load(&path).map_err(|error| {
                let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
                Error::new(format!("denoising needs Intel Open Image Denoise 2: {cause}"))
                    .with_kind(ErrorKind::Unsupported)
                    .help(HOW_TO_GET_IT)
            })?;
            denoiser.filter([1, 1], vec![Vec3::ONE], &[Vec3::ONE], &[Vec3::Z])?;
            Ok(denoiser)
        });
        loaded.as_ref().map_err(Error::clone)
    }

    fn load(path: &PathBuf) -> Result<Self, libloading::Error> {
        // SAFETY: each field has the type that oidn.h gives its function, and the library lives as long as they do.
        unsafe {
            #[cfg(unix)]
            let library = Library::new(path)?;
            // Windows looks for the libraries that it needs beside it only if told to.
            #[cfg(windows)]
            let library = {
                use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library as Dll};
                Library::from(Dll::load_with_flags(
                    path,
                    if path.is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 },
                )?)
            };
            Ok(Self {
                new_device: *library.get("oidnNewDevice")?,
                set_device_int: *library.get("oidnSetDeviceInt")?,
                commit_device: *library.get("oidnCommitDevice")?,
                device_error: *library.get("oidnGetDeviceError")?,
                release_device: *library.get("oidnReleaseDevice")?,
                new_filter: *library.get("oidnNewFilter")?,
                set_image: *library.get("oidnSetSharedFilterImage")?,
                set_bool: *library.get("oidnSetFilterBool")?,
                commit_filter: *library.get("oidnCommitFilter")?,
                execute_filter: *library.get("oidnExecuteFilter")?,
                release_filter: *library.get("oidnReleaseFilter")?,
                _library: library,
            })
        }
    }

    /// Filters `color`, guided by what camera rays hit first, on as many threads as the current rayon pool has.
    pub(super) fn filter(
        &self,
        size: [u32; 2],
        mut color: Vec<Vec3>,
        albedo: &[Vec3],
        normal: &[Vec3],
    ) -> Result<Vec<Vec3>> {
        let [width, height] = size.map(|side| side as usize);
        assert_eq!([color.len(), albedo.len(), normal.len()], [width * height; 3]);
        let in_place = color.as_mut_ptr();
        let albedo = albedo.as_ptr().cast_mut();
        let normal = normal.as_ptr().cast_mut();
        let images = [(c"color", in_place), (c"albedo", albedo), (c"normal", normal), (c"output", in_place)];
        // SAFETY: each image is `width * height` packed triples of floats that outlive the filter, and only the
        // output is written. The library answers a null handle with an error, and its message is copied at once.
        unsafe {
            let device = (self.new_device)(DEVICE_TYPE_CPU);
            (self.set_device_int)(device, c"numThreads".as_ptr(), rayon::current_num_threads() as c_int);
            (self.set_device_int)(device, c"setAffinity".as_ptr(), 0);
            (self.commit_device)(device);
            let filter = (self.new_filter)(device, c"RT".as_ptr());
            for (name, pixels) in images {
                (self.set_image)(filter, name.as_ptr(), pixels.cast(), FORMAT_FLOAT3, width, height, 0, 0, 0);
            }
            (self.set_bool)(filter, c"hdr".as_ptr(), true);
            (self.commit_filter)(filter);
            (self.execute_filter)(filter);
            let mut message = ptr::null();
            let code = (self.device_error)(device, &raw mut message);
            let message = if message.is_null() { c"" } else { CStr::from_ptr(message) }.to_string_lossy().into_owned();
            (self.release_filter)(filter);
            (self.release_device)(device);
            match code {
                0 => Ok(color),
                _ => Err(Error::new(format!("Open Image Denoise failed with code {code}: {message}"))),
            }
        }
    }
}
