//! `sai event`: an event of a source that is not simulated, typed by the learner.

use sai_kinds::views::{EventSource, Object};
use sai_lang::gjson;
use sai_lang::korean::{Korean, nearest_or_all};
use serde_json::{Map, Value};

use super::{Args, Command, CommandError, CommandResult};
use crate::cluster::Context;
use crate::controllers::events::{readiness, source};
use crate::korean::action::no_file;

pub(super) const COMMANDS: &[Command] = &[Command {
    words: "sai event",
    usage: "EVENTSOURCE EVENT -d JSON",
    flags: "-d|--data=",
    about: "EventSource가 받았을 이벤트를 직접 보냅니다. 시뮬레이터에만 있는 명령입니다.",
    run: send,
}];

fn send(ctx: &mut Context, args: &Args) -> CommandResult {
    let (address, name) = (EventSource::address(args.namespace(), args.required(0)?), args.required(1)?);
    let typed = args.value("--data").ok_or_else(|| args.misused())?;
    let data = match typed.strip_prefix('@') {
        Some(file) => args.read(ctx, file).ok_or_else(|| CommandError::korean(no_file(file)))?,
        None => typed.into(),
    };
    let data = data.trim_start_matches('\u{feff}');
    serde_json::from_str::<Map<String, Value>>(data).map_err(|why| {
        let place = format!("{}번째 줄 {}번째 글자", why.line(), why.column());
        CommandError::korean(format!(
            "이벤트의 데이터를 JSON 객체로 읽지 못했습니다({place}). `{{\"body\": {{\"tag\": \"v2\"}}}}`처럼 적으세요."
        ))
    })?;
    let missing = || format!("{address} 오브젝트가 없습니다. 이름과 네임스페이스(-n)를 확인하세요.");
    let object = ctx.get(&address).ok_or_else(|| CommandError::korean(missing()))?;
    let running = readiness(ctx.cluster, Object::of(&object)).map_err(|idle| CommandError::korean(idle.korean()))?;
    let names: Vec<_> = EventSource::of(&running).events().map(|event| event.name).collect();
    if !names.contains(&name) {
        return Err(CommandError::korean(format!(
            "{address} 오브젝트에는 {name} 이벤트가 없습니다. {}",
            nearest_or_all(name, &names)
        )));
    }
    source::send(ctx, &address, name, &gjson::compact(data));
    Ok(format!("event {}/{name} sent\n", address.name).into())
}
