"""Find a JDK, build the worker's jar with it, and say how to start a JVM."""

import functools
import glob
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from grader.languages.java.tools.archives import ANY_PATH, archives
from grader.languages.java.tools.junit import DEBIAN
from grader.model.cache import building, cache_folder, in_use, read_cached, sweep, write_cached
from grader.model.errors import GraderError, MissingTool
from grader.model.storage import digest, write_atomically
from grader.sandbox.launcher import Launch

OLDEST = 17
ADVICE = (
    f"Install a JDK, version {OLDEST} or later (Debian and Ubuntu: sudo apt install default-jdk-headless; macOS: "
    "brew install --cask temurin; Windows: winget install EclipseAdoptium.Temurin.21.JDK), or set JAVA_HOME to one."
)
# What a JVM reserves besides its heap, given the flags below.
_OVERHEAD_MB = 1280
_FLAGS = (
    "-XX:+UseSerialGC -XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=48m -XX:TieredStopAtLevel=1 "
    "-XX:-UsePerfData -XX:+DisableAttachMechanism -XX:-OmitStackTraceInFastThrow "
    "-Dfile.encoding=UTF-8 -Djava.awt.headless=true -Djava.io.tmpdir=. "
    # Standard output is the pipe to the judge, so the JVM must keep its own warnings off it.
    "-Xlog:disable -XX:+DisplayVMOutputToStderr "
    # Classes live for one check only, too briefly for generated reflection code to pay off.
    "-Dsun.reflect.inflationThreshold=2147483647 -Djdk.reflect.useNativeAccessorOnly=true"
)
# A confined JVM cannot read its control group. On other systems a JVM does not know the flag, and refuses to start.
_LINUX_FLAGS = ("-XX:-UseContainerSupport",)


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    def tool(self, name: str) -> str:
        return str(self.home / "bin" / (f"{name}.exe" if os.name == "nt" else name))

    @property
    def major(self) -> int:
        return int(re.split(r"\D", self.version.removeprefix("1."))[0] or 0)


def find_jdk() -> Jdk:
    """The JDK in JAVA_HOME, or else the one on the PATH."""
    return _find(os.environ.get("JAVA_HOME", ""), os.environ.get("PATH", ""))


@functools.cache
def _find(java_home: str, path: str) -> Jdk:
    problem = "No JDK was found"
    javac = shutil.which("javac", path=path)
    for find_home in (lambda: java_home, lambda: javac and Path(javac).resolve().parents[1], lambda: _ask(javac)):
        if (home := find_home()) and (jdk := _jdk_in(Path(home))):
            if jdk.major >= OLDEST:
                return jdk
            problem = f"The JDK in {jdk.home} is version {jdk.version}"
    raise MissingTool(f"{problem}, so Java cannot be graded. {ADVICE}")


def _jdk_in(home: Path) -> Jdk | None:
    try:
        version = re.search(r'JAVA_VERSION="([^"]+)"', (home / "release").read_text(errors="replace"))
    except OSError:
        return None
    jdk = Jdk(home.resolve(), version[1] if version else "0")
    return jdk if os.path.exists(jdk.tool("javac")) else None


def _ask(javac: str | None) -> str | None:
    """On macOS, on Windows and under version managers, the javac on the PATH is only a stand-in."""
    if javac is None:
        return None
    try:
        said = subprocess.run([javac, "-J-XshowSettings:properties", "-version"], capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    home = re.search(r"java\.home = (.*\S)", os.fsdecode(said.stderr))
    return home[1] if home else None


def worker_jar(jdk: Jdk) -> Path:
    """Built on first use. The copy that JVMs read is compared with a checksummed one each time."""
    sources = sorted(Path(__file__).parent.with_name("worker").glob("*.java"))
    key = digest([str(jdk.major), *(path.read_bytes() for path in sources)])
    if (content := read_cached(key)) is None:
        with building():
            content = read_cached(key) or _build(jdk, sources)
            write_cached(key, content)
    jar = cache_folder() / "java" / f"{digest([content])[:20]}.jar"
    if not jar.is_file() or jar.read_bytes() != content:
        write_atomically(jar, content)
        sweep(jar.parent.name)
    return in_use(jar)


def _build(jdk: Jdk, sources: list[Path]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="propgrade-") as folder:
        names = [Path(shutil.copy(path, folder)).name for path in sources]  # No path for a locale to garble.
        short_lived = ["-J-Xmx256m", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"]
        command = [jdk.tool("javac"), *short_lived, "-proc:none", "-XDstringConcat=inline", "-d", ".", *names]
        built = subprocess.run(
            command, cwd=folder, env=os.environ | ANY_PATH, capture_output=True, text=True, errors="replace"
        )
        if built.returncode:
            raise GraderError(f"The Java worker could not be built. {(built.stderr + built.stdout)[:600]}")
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as jar:
            for path in sorted(Path(folder).rglob("*.class")):
                jar.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return content.getvalue()


class Toolchain:
    def __init__(self, portable: bool) -> None:
        self.jdk, self._portable = find_jdk(), portable
        self._jar = worker_jar(self.jdk)
        self._archives = archives({kind: self._command(kind, 128) for kind in ("Compiler", "Worker")}, self._jar)

    def _command(
        self, main_class: str, heap_mb: int, *flags: str, jars: Collection[str] = (), jdk: Jdk | None = None
    ) -> list[str]:
        for_this_system = _LINUX_FLAGS if sys.platform == "linux" else ()
        options = [*_FLAGS.split(), *for_this_system, f"-Xmx{heap_mb}m", *flags]
        classpath = os.pathsep.join([str(self._jar), *jars])
        return [(jdk or self.jdk).tool("java"), *options, "-cp", classpath, f"propgrade.{main_class}"]

    def launch(
        self,
        main_class: str,
        heap_mb: int,
        file_mb: int,
        *flags: str,
        jars: Collection[str] = (),
        jdk: Jdk | None = None,
    ) -> Launch:
        """A tool may bring `jars` of its own, and a later `jdk` for them."""
        home = (jdk or self.jdk).home
        archive = [str(self._archives[main_class])] if main_class in self._archives else []
        flags += (f"-Dpropgrade.portable={self._portable}", *(f"-XX:SharedArchiveFile={path}" for path in archive))
        beside = [str(home.parent)] if home.parent.name == "lib" else []  # Where conda keeps the JDK's libraries.
        return Launch(
            command=self._command(main_class, heap_mb, *flags, jars=jars, jdk=jdk),
            readable=[
                str(home),
                str(self._jar),
                *jars,
                *archive,
                *beside,
                *glob.glob("/etc/java*"),
                "/etc/crypto-policies",
                str(DEBIAN),
            ],
            address_space=(heap_mb + _OVERHEAD_MB) << 20,
            file_size=file_mb << 20,
            environment={"MALLOC_ARENA_MAX": "1", **ANY_PATH},
        )
