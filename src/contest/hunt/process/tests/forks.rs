//! A fork of Python beside a new process. `PYTHON` chooses the interpreter.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Bench, LIMITS, PYTHON, with};
use crate::contest::hunt::process::{Ending, Limits, Party};
use crate::contest::hunt::program::Program;

const SCRIPTS: &[&str] = &[
    "print(__name__, __file__, __spec__, __package__, __doc__, type(__loader__), sorted(globals()))",
    "import sys; print(sys.argv, getattr(sys, 'orig_argv', 0), sys.path, sys.flags)",
    "import __main__; x = 1; print(__main__.x, __builtins__)",
    "import os; print(os.getcwd(), os.getpgid(0) == os.getpid(), len(os.listdir('/dev/fd')))",
    "print(open(0).read())",
    "import os; print(os.read(0, os.fstat(0).st_size))",
    "import sys; print(sys.stdin.buffer.readline(), sys.stdin.read())",
    "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr: print(s, s.errors, s.line_buffering, s.seekable())",
    "print(input('n? ')); input(); input()",
    "exit(3)",
    "import sys; print(1); sys.exit('text')",
    "import sys; sys.exit(256 + 7)",
    "import os; print('lost'); os._exit(4)",
    "import os; os.abort()",
    "def f(): return 1 // 0\nprint(1)\ntry: f()\nexcept Exception: [][0]",
    "import os, sys; sys.excepthook = lambda *a: (print(a[0], flush=True), os._exit(43)); 1 // 0",
    "import atexit, sys; atexit.register(print, 'last', file=sys.stderr); sys.exit(-1)",
    "import ctypes; ctypes.CDLL(None).puts(b'from C')",
    "import io, os, sys\nclass Out(io.IOBase):\n def write(self, text): self.text = text\n \
     def flush(self): os.write(1, vars(self).pop('text', '').encode())\n\
     sys.stdout = Out(); sys.stdout.write('one'); other = Out(); other.write('two')",
    "import sys; sys.stdout = open(1, 'w'); print(1); 1 // 0",
    "import sys; sys.stdout = None; print(1)",
    "import atexit, os; atexit.register(os.write, 1, b'last'); print('first')",
    "import sys; sys.stdout.close()",
    "import os; print(1); os.close(1)",
    "out = open(1, 'w')\ndef f(): out.write('never closed')\nf()",
    "import sys; sys.out = open(1, 'wb'); sys.out.write(b'never closed')",
    "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print(1)",
    "class A:\n def __del__(self): print('gone')\na = A()",
    "def f():\n try: yield\n finally: print('closed')\ng = f(); next(g)",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print(1))).start()",
    "import threading, time\nthreading.Thread(target=time.sleep, args=[99], daemon=True).start()",
    "import sys, threading\nsys.setrecursionlimit(1 << 20); threading.stack_size(1 << 27)\n\
     def f(n): return n and 1 + f(n - 1)\nthreading.Thread(target=lambda: print(f(50000))).start()",
    "import sys\ndef f():\n try: return 1 + f()\n except RecursionError: return 0\n\
     exact = sys.implementation.name == 'cpython'\n\
     print(exact and f(), sys.getrecursionlimit()); sys.setrecursionlimit(300); print(exact and f())",
    "import sys; sys.setrecursionlimit(2**31 - 1); print(sys.getrecursionlimit())",
    "import math; print(hasattr(math, 'mark')); math.mark = 1",
    "import random; random.seed(1); print(random.random())",
    "x = 1\nprint(x is 1)",
    "def f(x: int): pass\nprint(f.__annotations__)",
    "import neighbour; print(neighbour.VALUE)",
];

fn assert_alike(bench: &Bench, program: &Program, script: &str) {
    let runner = bench.builder.runner;
    let seen = |program: &Program| {
        let arguments = ["a b".as_ref(), "".as_ref()];
        let party =
            Party { program, arguments: &arguments, folder: Some(bench.folder), limits: LIMITS };
        let ran = runner.run_party(party, b"1 2\r\n3\n", &|| true);
        let ran = ran.unwrap();
        let [stdout, stderr] = [ran.stdout, ran.stderr].map(|it| it.escape_ascii().to_string());
        (ran.ending, stdout, stderr)
    };
    let cold = seen(&program.cold());
    assert_eq!([seen(program), seen(program)], [cold.clone(), cold], "{script}");
}

#[test]
fn a_fork_behaves_as_a_new_process() {
    with(&[PYTHON], |bench| {
        bench.write("neighbour.py", "VALUE = 7");
        for (index, script) in SCRIPTS.iter().enumerate() {
            assert_alike(&bench, &bench.source(&format!("{index}.py"), script), script);
        }
    });
}

#[test]
fn a_script_that_cannot_be_forked_faithfully_gets_new_processes() {
    with(&[PYTHON], |bench| {
        bench.write("fractions.py", "print('mine')");
        let scripts: [&[u8]; 3] = [b"import fractions", b"print(", b"# \xb0\xa1\nprint(1)"];
        for (index, script) in scripts.into_iter().enumerate() {
            let words = vec!["python3".into(), bench.write(&format!("{index}.py"), script).into()];
            assert_alike(&bench, &bench.builder.words("it", words).unwrap(), &index.to_string());
        }
    });
}

#[test]
fn runs_are_forks_of_one_interpreter_unless_they_are_cold() {
    with(&[PYTHON], |bench| {
        let source = bench.source("a.py", "import os; print(os.getppid())");
        let line = format!("python3 -u {}", bench.folder.join("a.py").display());
        let us = format!("{}\n", std::process::id());
        for program in [source, bench.builder.line("it", &line).unwrap()] {
            let [first, second] = [(); 2].map(|()| bench.output(&program, ""));
            assert!(program.is_warm() && first == second && first != us);
            assert_eq!(bench.output(&program.cold(), ""), us);
        }
    });
}

#[test]
fn each_fork_has_its_own_random_numbers() {
    for module in ["random", "numpy.random"] {
        with(&[&format!("${{PYTHON:-python3}} -c 'import {module}'")], |bench| {
            let program = bench.source("a.py", format!("import {module} as r; print(r.random())"));
            let numbers: HashSet<_> = (0..4).map(|_| bench.output(&program, "")).collect();
            assert_eq!(numbers.len(), 4);
        });
    }
}

#[test]
fn a_fork_keeps_the_limits_and_its_server_outlives_it() {
    with(&[PYTHON], |bench| {
        let program = bench.source("a.py", "import os\nexec(input())");
        let ending = |input: &str, limits| {
            let ran = bench.builder.runner.run(&program, &[], input.as_bytes(), limits, &|| true);
            ran.unwrap().ending
        };
        let server = bench.output(&program, "print(os.getppid())");
        let brief = Limits { time: Duration::from_millis(100), ..LIMITS };
        assert_eq!(ending("while True: pass", brief), Ending::OutOfTime);
        let small = Limits { memory: 100 << 20, output: 1000, ..LIMITS };
        assert_eq!(ending("x = b'1' * (120 << 20)", small), Ending::OutOfMemory);
        assert_eq!(ending("while True: print(1)", small), Ending::TooMuchOutput);
        assert_eq!(bench.output(&program, "print(os.getppid())"), server);
    });
}

#[test]
fn runs_go_on_after_their_server_has_died() {
    with(&[PYTHON], |bench| {
        let program = bench.source("a.py", "import os; print(os.getppid())");
        let server = bench.output(&program, "").trim().parse().unwrap();
        assert_ne!(server as u32, std::process::id());
        let server = rustix::process::Pid::from_raw(server).unwrap();
        rustix::process::kill_process(server, rustix::process::Signal::KILL).unwrap();
        bench.output(&program, "");
    });
}

#[test]
#[ignore = "a measurement, for docs/speed/stress.md"]
fn runs_a_second() {
    let sum = "print(sum(map(int, input().split())))";
    let usual = "import sys, math, heapq, random\nfrom collections import deque\n";
    let threaded = format!("import threading\nthreading.Thread(target=lambda: {sum}).start()");
    let scripts = [
        ("no imports", sum.into()),
        ("five usual imports", format!("{usual}{sum}")),
        ("in a thread", threaded),
        ("with atexit", format!("import atexit\natexit.register(lambda: {sum})")),
        ("with its own stdout", format!("import sys\nsys.stdout = open(1, 'w')\n{sum}")),
        ("numpy", format!("import numpy\n{sum}")),
    ];
    with(&[PYTHON], |bench| {
        for (index, (name, script)) in scripts.iter().enumerate() {
            let program = bench.source(&format!("{index}.py"), script);
            if bench.run(&program, "1 2").ending != Ending::Exited(0) {
                continue;
            }
            let [cold, warm] = [program.cold(), program].map(|program| {
                let (start, mut runs) = (Instant::now(), 0.0);
                while start.elapsed().as_secs() < 2 {
                    assert_eq!(bench.output(&program, "1 2"), "3\n");
                    runs += 1.0;
                }
                runs / start.elapsed().as_secs_f64()
            });
            println!("| {name} | {cold:.0} | {warm:.0} | {:.1} |", warm / cold);
        }
    });
}
