//! `simulator run --wav`.

use std::io::Cursor;

use crate::Folder;

/// Snake II's food, crash and jingle, one after another: start and length in ms, and hertz.
const TONES: [(u32, u32, u32); 10] = [
    (10, 7, 2637),
    (100, 16, 440),
    (131, 16, 440),
    (163, 16, 440),
    (1000, 142, 587),
    (1287, 119, 587),
    (1430, 120, 587),
    (1574, 416, 880),
    (2014, 120, 587),
    (2158, 448, 880),
];

/// Each burst of sound as its start and length in ms, and its pitch from the zero crossings.
fn measure(wav: &[u8]) -> Vec<(f64, f64, f64)> {
    let reader = hound::WavReader::new(Cursor::new(wav)).unwrap();
    let per_ms = f64::from(reader.spec().sample_rate) / 1000.0;
    let samples = reader.into_samples::<i16>().map(Result::unwrap).enumerate();
    let loud: Vec<(usize, i16)> = samples.filter(|&(_, sample)| sample != 0).collect();
    let measured = loud.chunk_by(|a, b| b.0 - a.0 < 10).map(|burst| {
        let falls: Vec<usize> =
            burst.windows(2).filter(|w| w[0].1 > 0 && w[1].1 < 0).map(|w| w[1].0).collect();
        let period = (falls[falls.len() - 1] - falls[0]) as f64 / (falls.len() - 1) as f64;
        let (first, last) = (burst[0].0 as f64, burst[burst.len() - 1].0 as f64);
        (first / per_ms, (last - first) / per_ms, 1000.0 * per_ms / period)
    });
    measured.collect()
}

#[test]
fn a_wav_has_each_tone_at_its_time_pitch_and_length() {
    // At 1 kHz a cycle is a millisecond. Each tone takes four to send.
    let mut source = String::new();
    let mut cycle = 0;
    for (start, length, hertz) in TONES {
        source += &format!(".repeat {}\nnop\n.endrepeat\n", start - cycle - 4);
        source += &format!("mov r1, {hertz}\nlsl r1, r1, 16\nor r1, r1, {length}\nout r1\n");
        cycle = start;
    }
    let folder = Folder::with_program(&(source + "out 0xC0DE\nend: jmp end"));
    folder.run("run a.asm --hz 1k --tones --wav a.wav").success();
    let heard = measure(&folder.read("a.wav"));
    assert_eq!(heard.len(), TONES.len());
    for (heard, (start, length, hertz)) in heard.into_iter().zip(TONES) {
        let errors = [
            heard.0 - f64::from(start),
            heard.1 - f64::from(length),
            100.0 * (heard.2 / f64::from(hertz) - 1.0),
        ];
        assert!(
            errors.iter().all(|error| error.abs() < 0.5),
            "{heard:?} for {hertz} Hz at {start}"
        );
    }
}

#[test]
fn out_is_sound_only_if_the_manifest_or_a_flag_says_so() {
    let folder = Folder::with_program("li r1, 440 << 16 | 100\nout r1\nend: jmp end");
    folder.run("run a.asm --wav a.wav").failure(&["--tones"]);
    folder.write("rom.toml", "name = 'a'\nsources = ['a.asm']\ntones = true");
    folder.run("run . --wav a.wav").success();
    assert_eq!(measure(&folder.read("a.wav")).len(), 1);
}
