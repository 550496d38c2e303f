//! The inputs of the rules. Every rule uses all variables of its input, though seldom all their fields.

use std::collections::HashMap;

use serde::Serialize;
use zen_expression::variable::ToVariable;

pub trait Input: Serialize + ToVariable {
    /// Each variable's name, and its type for hclx.
    const VARIABLES: &[(&str, &str)];
}

macro_rules! records {
    ($($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {$(
        #[derive(serde::Serialize, zen_expression::variable::ToVariable)]
        pub struct $name { $(pub $field: $ty),* }
    )*};
}

records! {
    Access { user: User, resource: Resource, action: String }
    User { name: String, email: String, role: String, age: i64, active: bool, groups: Vec<String> }
    Resource { path: String, team: String, region: String, size: i64 }
    Numbers { a: i64, b: i64, c: i64 }
    Checkout { order: Order }
    Order { id: String, country: String, member: bool, subtotal: f64, weight: f64, lines: Vec<Line> }
    Line { sku: String, price: f64, quantity: i64 }
    Inventory { items: Vec<Item> }
    Item { name: String, category: String, price: i64, stock: i64, active: bool }
    Delivery { event: Event }
    Event { kind: String, source: String, priority: i64, items: Vec<Item> }
    Usage { quotas: HashMap<String, i64>, tenant: String, used: i64 }
    Permission { roles: Vec<Role>, verb: String, target: String }
    Role { name: String, grants: Vec<Grant> }
    Grant { verb: String, target: String }
    Signup { email: String }
    Payment { payment: Transfer, blocked: Vec<String> }
    Transfer { id: String, amount: f64, currency: String, card: Card, attempts: i64 }
    Card { country: String, brand: String, expires: i64, holder: String }
    Telemetry { readings: Vec<Reading>, limit: f64 }
    Reading { sensor: String, celsius: f64, at: i64 }
    Workload { pod: Pod }
    Pod { name: String, namespace: String, labels: HashMap<String, String>, containers: Vec<Container> }
    Container { name: String, image: String, privileged: bool, cpu: i64, arguments: Vec<String> }
    Subscription { account: Account, plans: HashMap<String, Plan> }
    Account { name: String, plan: String, trial: bool, calls: i64 }
    Plan { title: String, limit: i64, seats: i64 }
    Rollout { flag: Flag, visitor: String, bucket: i64 }
    Flag { name: String, enabled: bool, percent: i64, testers: Vec<String> }
    Ledger { invoices: Vec<Invoice>, today: i64 }
    Invoice { number: String, customer: String, cents: i64, due: i64, paid: bool }
    Latency { samples: Vec<i64>, budget: i64 }
}

impl Input for Access {
    const VARIABLES: &[(&str, &str)] = &[
        (
            "user",
            "object({
                name = string, email = string, role = string, age = number, active = bool, groups = list(string)
            })",
        ),
        ("resource", "object({ path = string, team = string, region = string, size = number })"),
        ("action", "string"),
    ];
}

pub fn access() -> Access {
    Access {
        user: User {
            name: "ada".into(),
            email: "Ada.Lovelace@Example.com".into(),
            role: "editor".into(),
            age: 36,
            active: true,
            groups: ["staff", "platform", "billing", "on-call"].map(String::from).into(),
        },
        resource: Resource {
            path: "/api/v2/invoices/2291".into(),
            team: "billing".into(),
            region: "eu-west-1".into(),
            size: 250,
        },
        action: "update".into(),
    }
}

impl Input for Numbers {
    const VARIABLES: &[(&str, &str)] = &[("a", "number"), ("b", "number"), ("c", "number")];
}

impl Input for Checkout {
    const VARIABLES: &[(&str, &str)] = &[(
        "order",
        "object({
            id = string, country = string, member = bool, subtotal = number, weight = number
            lines = list(object({ sku = string, price = number, quantity = number }))
        })",
    )];
}

pub fn checkout(lines: i64) -> Checkout {
    let line = |n: i64| Line {
        sku: format!("SKU-{:05}", n * 7919 % 100_000),
        price: (199 + n * 1237 % 9000) as f64 / 100.0,
        quantity: 1 + n % 4,
    };
    let (id, country, lines) = ("A-20931".into(), "DE".into(), (0..lines).map(line).collect());
    Checkout { order: Order { id, country, member: true, subtotal: 249.9, weight: 3.2, lines } }
}

impl Input for Inventory {
    const VARIABLES: &[(&str, &str)] = &[(
        "items",
        "list(object({ name = string, category = string, price = number, stock = number, active = bool }))",
    )];
}

/// The tenth item is the first that is out of stock.
pub fn items(count: i64) -> Vec<Item> {
    // 387 and 1,000 have no common factor, so the names are distinct and come in no order.
    let item = |n: i64| Item {
        name: format!("item-{}", n * 387 % 1000),
        category: ["books", "garden", "tools", "toys"][n as usize % 4].into(),
        price: 1 + n * 37 % 100,
        stock: (n + 41) % 50,
        active: n % 3 != 0,
    };
    (0..count).map(item).collect()
}

impl Input for Delivery {
    const VARIABLES: &[(&str, &str)] = &[(
        "event",
        "object({
            kind = string, source = string, priority = number
            items = list(object({ name = string, category = string, price = number, stock = number, active = bool }))
        })",
    )];
}

pub fn delivery() -> Delivery {
    let (kind, source) = ("restock".into(), "warehouse-7".into());
    Delivery { event: Event { kind, source, priority: 4, items: items(1000) } }
}

impl Input for Usage {
    const VARIABLES: &[(&str, &str)] = &[("quotas", "map(number)"), ("tenant", "string"), ("used", "number")];
}

pub fn usage() -> Usage {
    let quotas = (0..20).map(|n| (format!("tenant-{n}"), 100 * n)).collect();
    Usage { quotas, tenant: "tenant-12".into(), used: 950 }
}

impl Input for Permission {
    const VARIABLES: &[(&str, &str)] = &[
        (
            "roles",
            "list(object({ name = string, grants = list(object({ verb = string, target = string })) }))",
        ),
        ("verb", "string"),
        ("target", "string"),
    ];
}

/// The fourth of five roles has the grant.
pub fn permission() -> Permission {
    let grant = |role: usize, n: usize| Grant {
        verb: ["get", "list", "update", "delete"][n % 4].into(),
        target: format!("bucket-{}", role * 2 + n / 4),
    };
    let role = |role| Role { name: format!("role-{role}"), grants: (0..8).map(|n| grant(role, n)).collect() };
    Permission { roles: (0..5).map(role).collect(), verb: "update".into(), target: "bucket-7".into() }
}

impl Input for Signup {
    const VARIABLES: &[(&str, &str)] = &[("email", "string")];
}

impl Input for Payment {
    const VARIABLES: &[(&str, &str)] = &[
        (
            "payment",
            "object({
                id = string, amount = number, currency = string, attempts = number
                card = object({ country = string, brand = string, expires = number, holder = string })
            })",
        ),
        ("blocked", "list(string)"),
    ];
}

pub fn payment() -> Payment {
    let card =
        Card { country: "PT".into(), brand: "visa".into(), expires: 202_911, holder: "A. Lovelace".into() };
    let payment =
        Transfer { id: "pay_8842107".into(), amount: 1349.99, currency: "EUR".into(), card, attempts: 2 };
    Payment { payment, blocked: ["AQ", "BV", "GS", "HM", "TF", "UM"].map(String::from).into() }
}

impl Input for Telemetry {
    const VARIABLES: &[(&str, &str)] = &[
        ("readings", "list(object({ sensor = string, celsius = number, at = number }))"),
        ("limit", "number"),
    ];
}

pub fn telemetry() -> Telemetry {
    let reading = |n: i64| Reading {
        sensor: format!("hall-{}", n % 6),
        celsius: (181 + n * 53 % 170) as f64 / 10.0,
        at: 1_700_000_000 + 60 * n,
    };
    Telemetry { readings: (0..60).map(reading).collect(), limit: 32.5 }
}

impl Input for Workload {
    const VARIABLES: &[(&str, &str)] = &[(
        "pod",
        "object({
            name = string, namespace = string, labels = map(string)
            containers = list(object({
                name = string, image = string, privileged = bool, cpu = number, arguments = list(string)
            }))
        })",
    )];
}

pub fn workload() -> Workload {
    let container = |name: &str| Container {
        name: name.into(),
        image: format!("registry.example.com/shop/{name}:1.4.2"),
        privileged: false,
        cpu: 50 * name.len() as i64,
        arguments: vec!["--verbose".into(), format!("--name={name}")],
    };
    let labels = [("app", "shop"), ("tier", "frontend"), ("team", "payments"), ("release", "stable")];
    let pod = Pod {
        name: "shop-7d9f".into(),
        namespace: "production".into(),
        labels: labels.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        containers: ["server", "proxy", "logs"].map(container).into(),
    };
    Workload { pod }
}

impl Input for Subscription {
    const VARIABLES: &[(&str, &str)] = &[
        ("account", "object({ name = string, plan = string, trial = bool, calls = number })"),
        ("plans", "map(object({ title = string, limit = number, seats = number }))"),
    ];
}

pub fn subscription() -> Subscription {
    let plan = |(name, seats): (&str, i64)| {
        (name.to_owned(), Plan { title: format!("The {name} plan"), limit: 1000 * seats, seats })
    };
    let account =
        Account { name: "analytical-engines".into(), plan: "team".into(), trial: false, calls: 7312 };
    let plans = [("free", 1), ("solo", 2), ("team", 10), ("business", 50)].map(plan).into();
    Subscription { account, plans }
}

impl Input for Rollout {
    const VARIABLES: &[(&str, &str)] = &[
        ("flag", "object({ name = string, enabled = bool, percent = number, testers = list(string) })"),
        ("visitor", "string"),
        ("bucket", "number"),
    ];
}

pub fn rollout() -> Rollout {
    let testers = (0..12).map(|n| format!("u-{}", 40_100 + n * 71)).collect();
    let flag = Flag { name: "new-checkout".into(), enabled: true, percent: 25, testers };
    Rollout { flag, visitor: "u-58213".into(), bucket: 90_417 }
}

impl Input for Ledger {
    const VARIABLES: &[(&str, &str)] = &[
        (
            "invoices",
            "list(object({ number = string, customer = string, cents = number, due = number, paid = bool }))",
        ),
        ("today", "number"),
    ];
}

pub fn ledger() -> Ledger {
    let invoice = |n: i64| Invoice {
        number: format!("INV-{}", 7000 + n),
        customer: format!("customer-{}", n % 7),
        cents: 1500 + n * 811,
        due: 20_000 + n * 2,
        paid: n % 3 == 0,
    };
    Ledger { invoices: (0..30).map(invoice).collect(), today: 20_050 }
}

impl Input for Latency {
    const VARIABLES: &[(&str, &str)] = &[("samples", "list(number)"), ("budget", "number")];
}

pub fn latency() -> Latency {
    Latency { samples: (0..50).map(|n| 20 + n * 67 % 230).collect(), budget: 240 }
}
