"""Finds the compilers, and completes the package's catalog for this machine."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Optional

from . import FILES, WorkbookError

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cuda-workbook")


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout


def find_nvcc(major: str) -> tuple[Path, str]:
    """The package works with the headers of one major version, since structs change between them."""
    from_pip = [
        str(path) for folder in sys.path for path in Path(folder).glob("nvidia/cu*/bin/nvcc")
    ]
    others = []
    for name in [os.environ.get("CUDACXX", ""), "nvcc", "/usr/local/cuda/bin/nvcc", *from_pip]:
        path = shutil.which(name)
        version = re.search(r", V([\d.]+)", output_of(path, "--version")) if path else None
        if path and version and version[1].split(".")[0] == major:
            return Path(path).resolve(), version[1]
        others += [f", and {path} is of {version[1]}"] if version else []
    fix = (
        "pip install 'cuda-workbook[nvcc]'"
        if major == "13"
        else f"install the CUDA Toolkit {major}"
    )
    raise WorkbookError(
        f"this needs the nvcc of CUDA {major}{''.join(others[:1])}. To get it: {fix}"
    )


def find_cxx(nvcc: Path) -> str:
    from_conda = map(str, nvcc.parent.glob("*-conda-linux-gnu-g++"))
    for name in [os.environ.get("CXX", ""), *from_conda, "g++", "g++-14", "g++-13", "g++-12"]:
        path = shutil.which(name)
        if path and int(output_of(path, "-dumpversion").split(".")[0]) >= 12:
            return path
    raise WorkbookError("this needs g++ 12 or newer. To get it: sudo apt-get install g++-12")


def folders_of(nvcc: Path, cxx: str) -> tuple[Path, Path]:
    """Those of the headers and of the libraries."""
    settings = output_of(nvcc, "-ccbin", cxx, "--dryrun", "-c", "any.cu")
    named = re.search(r'INCLUDES="-I([^"]+)"', settings)
    include = Path(named[1]).resolve() if named else Path("/usr/include")
    for folder in [
        include.parent / "lib",
        include.parent / "lib64",
        *Path("/usr/lib").glob("*-linux-gnu"),
    ]:
        if any(folder.glob("libcurand.so.*")):
            return include, folder.resolve()
    raise WorkbookError(
        f"the toolkit of {nvcc} has no cuRAND. Install it, or use CUDACXX to name another nvcc"
    )


def link_libraries(folder: Path, toolkit: Path, cxx: str) -> None:
    openblas = Path(output_of(cxx, "-print-file-name=libopenblas.so.0").strip())
    files = [*FILES.glob("lib/*.so*"), *toolkit.glob("libcudart_static.a")]
    files += [*toolkit.glob("libcurand.so.*"), *toolkit.glob("libcublas*.so.*")]
    files += [openblas] if openblas.is_absolute() else []
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        for name in {file.name, re.sub(r"\.so\..*", ".so", file.name)}:
            with contextlib.suppress(FileExistsError):
                (folder / name).symlink_to(file)


def filled_in(value: Any, libraries: Path) -> Any:
    if isinstance(value, dict):
        return {key: filled_in(own, libraries) for key, own in value.items()}
    if isinstance(value, list):
        return [filled_in(own, libraries) for own in value]
    if isinstance(value, str):
        return value.replace("@FILES@", str(FILES)).replace("@LIBRARIES@", str(libraries))
    return value


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]


def packaged_catalog() -> dict[str, Any]:
    catalog: dict[str, Any] = json.loads((FILES / "build/catalog.json").read_text("utf-8"))
    return catalog


def environment_for(work: Optional[Path], chapters: list[str]) -> dict[str, str]:
    """What the built programs need, in the student's folder `work`, which has those chapters."""
    catalog = packaged_catalog()
    nvcc, version = find_nvcc(catalog["nvcc_version"].split(".")[0])
    cxx = find_cxx(nvcc)
    include, toolkit = folders_of(nvcc, cxx)
    cache = CACHE / digest(f"{FILES} {nvcc} {cxx}")
    libraries = cache / "lib"
    link_libraries(libraries, toolkit, cxx)

    catalog = filled_in(catalog, libraries)
    if not (libraries / "libopenblas.so").exists():  # cuBLAS is then not checked
        words = catalog["program_libraries"].split(";")
        catalog["program_libraries"] = ";".join(
            word for word in words if "blas" not in Path(word).name
        )
    for tool in ("nm", "objdump", "objcopy", "addr2line"):
        catalog[tool] = output_of(cxx, f"-print-prog-name={tool}").strip()
    catalog |= {
        "nvcc": str(nvcc),
        "nvcc_version": version,
        "cxx": cxx,
        "architectures": ";".join(re.findall(r"\d+", output_of(nvcc, "--list-gpu-code"))),
        "cuda_include": str(include),
        "cuda_libraries": str(toolkit),
        "work": str(work or ""),
        "cache": str(work / ".workbook/cache" if work else cache),
        "exercises": [
            own for own in catalog["exercises"] if not work or own["chapter"] in chapters
        ],
    }
    text = json.dumps(catalog)
    file = cache / f"catalog-{digest(text)}.json"
    if not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=cache, delete=False) as draft:
            draft.write(text)
        os.replace(draft.name, file)
    search_path = filter(None, [str(libraries), os.environ.get("LD_LIBRARY_PATH")])
    return {"WORKBOOK_CATALOG": str(file), "LD_LIBRARY_PATH": ":".join(search_path)}
