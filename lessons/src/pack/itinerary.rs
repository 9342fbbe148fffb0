//! A pack's routes: lessons, pages, breaks and tests in a teacher's order, with their times.

use sai_core::limits::ROUTE_ITEM_MINUTES;
use serde_json::Value;

use super::{Entry, Pack};
use crate::Mistake;
use crate::source::{Node, Source};

pub const FILE: &str = "routes.yaml";
const TEST_MINUTES: u64 = 15;
const BREAK_MINUTES: u64 = 10;

/// A route. The page has a `Route` of its own, which is an address.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    pub id: String,
    pub title: String,
    /// The minute of the day at which it begins.
    pub start: u64,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub activity: Activity,
    pub minutes: u64,
    /// A question for the room, once it is over.
    pub ask: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    /// By a name for [`Pack::find_lesson`].
    Lesson(String),
    Page(String),
    /// Anything away from the screen, by its title.
    Break(String),
    Test(When),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Before,
    After,
}

impl When {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn name(self) -> &'static str {
        if self == Self::Before { "before" } else { "after" }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|when| when.name() == name)
    }

    pub fn title(self) -> &'static str {
        if self == Self::Before { "사전 평가" } else { "사후 평가" }
    }
}

impl Item {
    /// It takes as long as the pack says.
    pub fn new(activity: Activity, pack: &Pack) -> Self {
        let minutes = match &activity {
            Activity::Lesson(name) => pack.find_lesson(name).map_or(1, |(_, entry)| entry.minutes),
            Activity::Page(name) => pack.page(name).map_or(1, |page| page.minutes),
            Activity::Break(_) => BREAK_MINUTES,
            Activity::Test(_) => TEST_MINUTES,
        };
        Self { activity, minutes, ask: None }
    }

    pub fn title(&self, pack: &Pack) -> String {
        match &self.activity {
            Activity::Lesson(name) => match pack.find_lesson(name) {
                Some((owner, entry)) if owner.is_built_in() => format!("{}. {}", entry.number, entry.title),
                found => found.map_or(name, |(_, entry)| &entry.title).clone(),
            },
            Activity::Page(name) => pack.page(name).map_or(name, |page| &page.title).clone(),
            Activity::Break(title) => title.clone(),
            Activity::Test(when) => when.title().to_owned(),
        }
    }

    fn read(node: &Node, pack: &Pack) -> Self {
        node.allow("lesson page break test minutes ask");
        let keys: Vec<_> = ["lesson", "page", "break", "test"].into_iter().filter(|key| node.has(key)).collect();
        let activity = match keys[..] {
            ["lesson"] => Activity::Lesson(node.get("lesson").text()),
            ["page"] => Activity::Page(node.get("page").text()),
            ["break"] => Activity::Break(node.get("break").label()),
            ["test"] => {
                Activity::Test(When::named(&node.get("test").one_of(&["before", "after"])).unwrap_or(When::Before))
            }
            _ => {
                node.refuse("`lesson`, `page`, `break`, `test` 가운데 꼭 하나를 적으세요.");
                Activity::Break(String::new())
            }
        };
        match &activity {
            Activity::Lesson(name) if pack.find_lesson(name).is_none() => node.refuse(super::unknown_lesson(name)),
            Activity::Page(name) if pack.page(name).is_none() => node.refuse(super::unknown_page(name)),
            _ => {}
        }
        let item = Self::new(activity, pack);
        let minutes = node.get("minutes").present().map_or(item.minutes, |minutes| minutes.count(ROUTE_ITEM_MINUTES));
        Self { minutes, ask: node.get("ask").present().map(|ask| ask.label()), ..item }
    }

    fn to_yaml(&self) -> String {
        let (key, value) = match &self.activity {
            Activity::Lesson(name) => ("lesson", name.as_str()),
            Activity::Page(name) => ("page", name.as_str()),
            Activity::Break(title) => ("break", title.as_str()),
            Activity::Test(when) => ("test", when.name()),
        };
        let ask = self.ask.as_deref().map(|ask| format!(", ask: {}", Value::from(ask))).unwrap_or_default();
        format!("  - {{{key}: {}, minutes: {}{ask}}}\n", Value::from(value), self.minutes)
    }
}

impl Itinerary {
    pub fn minutes(&self) -> u64 {
        self.items.iter().map(|item| item.minutes).sum()
    }

    /// When the item at this place begins, as `09:30`. Past the last, when the route ends.
    pub fn clock(&self, place: usize) -> String {
        let minute = self.start + self.items.iter().take(place).map(|item| item.minutes).sum::<u64>();
        format!("{:02}:{:02}", minute / 60 % 24, minute % 60)
    }

    /// The minute of the day in `9:30`.
    pub fn parse_clock(text: &str) -> Option<u64> {
        let (hour, minute) = text.trim().split_once(':')?;
        let (hour, minute) = (hour.parse::<u64>().ok()?, minute.parse::<u64>().ok()?);
        (hour < 24 && minute < 60).then_some(hour * 60 + minute)
    }

    /// Each with its place among the items and the pack that has it.
    pub fn lessons<'a>(&self, pack: &'a Pack) -> Vec<(usize, &'a Pack, &'a Entry)> {
        let mut lessons = Vec::new();
        for (place, item) in self.items.iter().enumerate() {
            if let Activity::Lesson(name) = &item.activity {
                lessons.extend(pack.find_lesson(name).map(|(owner, entry)| (place, owner, entry)));
            }
        }
        lessons
    }

    /// The lessons that the one at this place is the first to build on, and that do not come before it.
    pub fn lacks_before<'a>(&self, pack: &'a Pack, place: usize) -> Vec<&'a Entry> {
        let mut known: Vec<&Entry> = Vec::new();
        for (at, owner, entry) in self.lessons(pack) {
            let needed = entry.needs.iter().filter_map(|name| Some(owner.find_lesson(name)?.1));
            let lacking: Vec<_> = needed.filter(|needed| known.iter().all(|other| other.id != needed.id)).collect();
            if at == place {
                return lacking;
            }
            known.extend(lacking);
            known.push(entry);
        }
        Vec::new()
    }

    /// What a teacher should know about the item at this place, in Korean.
    pub fn remark(&self, pack: &Pack, place: usize) -> Option<String> {
        let activity = &self.items.get(place)?.activity;
        let (earlier, later) = (&self.items[..place], &self.items[place + 1..]);
        let is_lesson = |item: &Item| matches!(item.activity, Activity::Lesson(_));
        let lacking: Vec<_> = self.lacks_before(pack, place).iter().map(|entry| entry.title.as_str()).collect();
        Some(match activity {
            Activity::Break(_) => return None,
            _ if earlier.iter().any(|item| item.activity == *activity) => "앞에 이미 있는 항목입니다.".to_owned(),
            Activity::Test(_) if self.ideas(pack).is_empty() => {
                "낼 문제가 없습니다. 연습 문제가 딸린 레슨을 넣거나, 내 레슨에 `drills`를 적으세요.".to_owned()
            }
            Activity::Test(When::Before) if earlier.iter().any(is_lesson) => "첫 레슨보다 앞에 두세요.".to_owned(),
            Activity::Test(When::After) if later.iter().any(is_lesson) => "마지막 레슨보다 뒤에 두세요.".to_owned(),
            _ if lacking.is_empty() => return None,
            _ => format!("먼저 배워야 하는 레슨이 앞에 없습니다: {}", lacking.join(", ")),
        })
    }

    /// Puts an item where it most likely belongs: at the end, but between the tests.
    pub fn add(&mut self, item: Item) {
        let place = match item.activity {
            Activity::Test(When::Before) => {
                self.items.iter().position(|item| !matches!(item.activity, Activity::Break(_)))
            }
            _ => self.items.iter().position(|item| item.activity == Activity::Test(When::After)),
        };
        self.items.insert(place.unwrap_or(self.items.len()), item);
    }

    /// Puts these just before the item at a place. One that comes later is moved, with its minutes.
    pub fn bring_before(&mut self, place: usize, items: &[Item]) {
        for item in items {
            let later = self.items.iter().rposition(|known| known.activity == item.activity).filter(|at| *at > place);
            let item = later.map_or_else(|| item.clone(), |at| self.items.remove(at));
            self.items.insert(place, item);
        }
    }

    /// The text of [`FILE`].
    pub fn all_to_yaml(routes: &[Itinerary]) -> String {
        let mut text = if routes.is_empty() { "[]\n".to_owned() } else { String::new() };
        for route in routes {
            let (id, title) = (Value::from(route.id.as_str()), Value::from(route.title.as_str()));
            text += &format!("- id: {id}\n  title: {title}\n  start: \"{}\"\n  items:\n", route.clock(0));
            text.extend(route.items.iter().map(Item::to_yaml));
        }
        text
    }

    fn read(node: &Node, pack: &Pack) -> Self {
        node.allow("id title start items");
        let start = node.get("start").present().map_or(Some(0), |start| Self::parse_clock(&start.text()));
        if start.is_none() {
            node.get("start").refuse("시작 시각은 따옴표로 감싸 \"09:30\" 꼴로 적으세요.");
        }
        Self {
            id: node.get("id").id(),
            title: node.get("title").label(),
            start: start.unwrap_or(0),
            items: node.get("items").items().iter().map(|item| Item::read(item, pack)).collect(),
        }
    }
}

impl Pack {
    /// None, if their file has a mistake.
    pub fn routes(&self) -> Vec<Itinerary> {
        self.read_routes().unwrap_or_default()
    }

    pub fn route(&self, id: &str) -> Option<Itinerary> {
        self.routes().into_iter().find(|route| route.id == id)
    }

    pub fn read_routes(&self) -> Result<Vec<Itinerary>, Vec<Mistake>> {
        let Some(text) = self.file(FILE) else { return Ok(Vec::new()) };
        let source = Source::parse(FILE, text)?;
        let mut routes: Vec<Itinerary> = Vec::new();
        for node in source.root().items() {
            let route = Itinerary::read(&node, self);
            if routes.iter().any(|earlier| earlier.id == route.id) {
                node.get("id").refuse("같은 id의 시간표가 이미 있습니다. 다른 id를 쓰세요.");
            }
            routes.push(route);
        }
        source.verdict().map(|()| routes)
    }
}
