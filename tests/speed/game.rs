//! How long an hour of PacMan takes with no screen.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ProcessTime;
use symphony_language::BuildOptions;
use symphony_machine::Engine;
use symphony_session::{Event, Hardware, Limit, Script, Session};
use symphony_tests::load;

const HOUR: Duration = Duration::from_secs(3600);

pub fn report(rounds: u32) {
    let program = Arc::new(load("pacman", &BuildOptions::default()).expect("PacMan builds"));
    let script = Script::random_keys(1, HOUR);
    println!("\nSeconds of CPU time for an hour of PacMan at 1 MHz, with random keys\n");
    let [interpreted, native] = [Engine::Interpreter, Engine::Native].map(|engine| {
        let play = |_| {
            let mut session =
                Session::start(Arc::clone(&program), &script, engine, &Hardware::Ideal)
                    .expect("it fits");
            let start = ProcessTime::now();
            while let Event::Output(_) = session.run(Limit::NONE.or_time(HOUR)) {}
            assert_eq!(session.elapsed(), HOUR);
            (start.elapsed(), session)
        };
        let (time, session) = (0..rounds).map(play).min_by_key(|run| run.0).expect("a round");
        println!(
            "  {:12}{:7.2}",
            format!("{:?}", session.machine().engine()).to_lowercase(),
            time.as_secs_f64()
        );
        session.machine().snapshot()
    });
    assert!(interpreted == native, "the engines played different games");
}
