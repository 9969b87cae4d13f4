"""Toolkits, drivers and cards that differ from this machine's."""

import json
import re
import shutil
from pathlib import Path

from machines import BUILD, CATALOG, ROOT, Machine, run

NVCC = CATALOG["nvcc"]


class Toolchains(Machine):
    def in_set_up(self, script):
        return self.succeeds("bash", "-c", f"source common/setup/install.sh; {script}", cwd=ROOT)

    def card(self, driver, capability):
        self.install(
            "nvidia-smi",
            f'if (($#)); then echo {capability}; else echo "| CUDA Version: {driver} |"; fi',
        )

    def broken_nvcc(self):
        """Its headers clash with the C library's, which the preprocessor does not notice."""
        return self.install(
            "nvcc-with-a-clash",
            f"""case " $* " in *" -E "* | *" --version "*) exec "{NVCC}" "$@";; esac
            echo 'error: exception specification is incompatible with that of "rsqrt"'; exit 1""",
        )

    def own_build(self, **entries):
        """This build's program, with other entries in its catalog."""
        (self.home / "catalog.json").write_text(json.dumps(CATALOG | entries))
        return shutil.copy(BUILD / "workbook", self.home)

    def test_a_toolkit_that_cannot_compile_is_passed_over(self):
        self.environment |= {"CUDACXX": str(self.broken_nvcc())}
        self.install("nvcc", f'exec "{NVCC}" "$@"')
        self.assertNotIn("clash", self.in_set_up('find_compilers && echo "$nvcc"'))

    def test_the_toolkit_to_install_suits_the_driver_and_the_card(self):
        for driver, capability, toolkit in [
            ("12.2", "8.6", "12.4"),
            ("13.0", "6.1", "12.4"),
            ("12.9", "12.0", "12.8"),
            ("13.1", "7.5", "13.0"),
        ]:
            self.card(driver, capability)
            self.assertEqual(self.in_set_up("suitable_cuda_version").strip(), toolkit)

    def test_a_toolkit_that_is_too_old_is_refused_before_it_is_installed(self):
        self.assertIn("--cuda 12.4", self.in_set_up("(set_up_toolchain 12.2) || true"))

    def test_doctor_does_not_say_that_all_is_well_when_nothing_can_be_graded(self):
        self.assertIn("passed a right answer", self.succeeds(self.own_build(), "doctor"))
        for fault in [{"nvcc": str(self.broken_nvcc())}, {"runner_libraries": "-lnonesuch"}]:
            result = run(self.own_build(**fault), "doctor")
            self.assertEqual(result.returncode, 2, result.stdout)
            self.assertIn("FAULT", result.stdout)

    def test_the_toolkit_may_have_its_headers_among_the_systems(self):
        # As in Debian's nvidia-cuda-toolkit. With -isystem /usr/include, <cmath> would not compile.
        workbook = self.own_build(cuda_include="/usr/include")
        self.assertIn("passed a right answer", self.succeeds(workbook, "doctor"))

    def test_the_toolkit_may_have_its_headers_and_libraries_only_under_targets(self):
        # As conda-forge's does. nvcc finds its folders from where its own file is.
        real, toolkit = Path(NVCC).resolve().parents[1], self.home / "toolkit"
        (toolkit / "bin").mkdir(parents=True)
        shutil.copy(real / "bin/nvcc", toolkit / "bin")
        for part in [real / "nvvm", real / "targets", *(real / "bin").iterdir()]:
            if part.name != "nvcc":
                (toolkit / part.relative_to(real)).symlink_to(part)
        (self.home / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")
            include("{ROOT}/common/cmake/Toolchain.cmake")
            project(student LANGUAGES CXX CUDA)
            include("{ROOT}/common/cmake/Dependencies.cmake")
            add_executable(asks asks.cpp)
            target_link_libraries(asks CUDA::cudart_static CUDA::curand)""")
        (self.home / "asks.cpp").write_text(
            "#include <curand.h>\nint main() { int version; return curandGetVersion(&version); }"
        )
        self.environment |= {"CUDACXX": str(toolkit / "bin/nvcc"), "CXX": CATALOG["cxx"]}
        self.assertIn(str(toolkit), self.succeeds("cmake", "-B", "build", cwd=self.home))
        self.succeeds("cmake", "--build", "build", cwd=self.home)

    def test_nothing_that_is_built_for_the_card_needs_more_than_sm_61(self):
        newer = re.compile(r"\b(nanosleep|wmma|mma|ldmatrix|cp\.async|redux|match)\.")
        for source in [*ROOT.glob("common/**/*.cu"), *ROOT.glob("tests/runtime/*.cu")]:
            ptx = self.home / "old.ptx"
            as_sm_61 = ["-Xcompiler=-U__CUDA_ARCH__,-D__CUDA_ARCH__=610", "-arch=sm_75"]
            common = ["-ccbin", CATALOG["cxx"], "-std=c++20", "--extended-lambda", f"-I{ROOT}"]
            self.succeeds(NVCC, *common, *as_sm_61, "-ptx", source, "-o", ptx)
            self.assertIsNone(newer.search(Path(ptx).read_text()), source)

    def test_the_dev_container_runs_the_workbooks_own_set_up_and_needs_no_gpu(self):
        container = json.loads((ROOT / ".devcontainer/devcontainer.json").read_text())
        steps = (ROOT / ".devcontainer" / container["build"]["dockerfile"]).read_text()
        self.assertRegex(steps, rf"useradd .* {container['remoteUser']}\b")
        self.assertNotRegex(steps, "amd64|x86_64")
        self.assertEqual(container["hostRequirements"]["gpu"], "optional")
        usage = self.succeeds("bash", "-c", container["onCreateCommand"] + " --help", cwd=ROOT)
        self.assertIn("Installs what is missing", usage)
