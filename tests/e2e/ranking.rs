//! Everyday searches of a programmer with a long history, who also bakes.

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

/// A line is `address | title | snippet`.
const GITHUB: &str = "github.example | GitHub: Let's build from here | Where developers host code, review changes and manage repositories.
    github.example/login | Sign in to GitHub | Sign in to reach your repositories.
    wiki.example/GitHub | GitHub - Wikipedia | A developer platform owned by Microsoft, which hosts Git repositories.
    docs.github.example | GitHub Docs | Guides to pull requests, actions and repositories.
    schools.example/git | Git and GitHub tutorial | Learn version control: commit, branch and push Rust or Python code.
    desktop.github.example | GitHub Desktop | Work with Git repositories without the command line.";
const HASHMAP: &str = "oracle.example/HashMap | HashMap (Java Platform SE) | Hash table based implementation of the Map interface.
    schools.example/java | Java HashMap | A HashMap stores items in key and value pairs. Import java.util.HashMap.
    guides.example/hashmap | A guide to Java HashMap | How put and get work, buckets, hashing and collisions of keys.
    users.rust.example/t/9 | HashMap entry API and the borrow checker in Rust | Coming from Java, why does inserting a key borrow the map?
    blog.example/maps | Java HashMap or TreeMap? | Comparing the order of keys and the speed of each Map.";
const PIZZA: &str =
    "maps.example/pizza | The best pizza near me | Restaurants with reviews, opening hours and delivery.
    chain.example | Pizza delivery near me | Order online for delivery or collection from your nearest store.
    bread.example/pizza-dough | Sourdough pizza dough recipe | Flour, water, salt and starter, with a long cold proof.
    eats.example/pizza | Pizza restaurants near me | Menus and prices of restaurants with delivery.
    guide.example/slices | Top ten pizza places near you | Our critics' reviews of local restaurants.";
const MIGRATIONS: &str = "nature.example/migrations | Great animal migrations | Wildebeest, salmon and terns travel with the seasons.
    laravel.example/docs | Database: Migrations - Laravel | Version control for your database schema, run with Artisan in PHP.
    history.example/migrations | Early human migrations | How people spread out of Africa.
    rails.example/guides | Active Record Migrations | Evolve your database schema with Ruby on Rails.
    djangoproject.example/migrations | Migrations in Django | Propagate changes to your Django models with manage.py makemigrations.
    dotnet.example/ef | Migrations overview - EF Core | Keep the database schema in step with your C# data model.";
const DATABASE_MIGRATIONS: &str = "laravel.example/docs | Database: Migrations - Laravel | Version control for your database schema, run with Artisan in PHP.
    rails.example/guides | Active Record Migrations | Evolve your database schema with Ruby on Rails.
    dotnet.example/ef | Migrations overview - EF Core | Keep the database schema in step with your C# data model.
    djangoproject.example/migrations | Migrations in Django | Propagate changes to your Django models into the database schema with manage.py.
    prisma.example/migrate | Migrations with Prisma | Generate SQL from changes to your database schema in TypeScript.";
const DJANGO: [&str; 5] = [
    "Writing your first Django app",
    "Django models and fields",
    "The Django admin site",
    "Making queries with the Django ORM",
    "Django settings and manage.py",
];

fn results(lines: &str) -> Vec<Value> {
    let one = |line: &str| {
        let [address, title, content] = line.trim().split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        result(&format!("https://{address}"), title, content)
    };
    lines.lines().map(one).collect()
}

fn read(address: &str, title: &str, minutes_ago: i64) -> Value {
    let time = Timestamp::now() - SignedDuration::from_mins(minutes_ago);
    json!({ "url": format!("https://{address}"), "title": title, "time": time.to_string() })
}

fn long_history() -> Vec<Value> {
    let subjects = [
        ("users.rust.example", "in Rust", ["HashMap entry API", "Borrow checker errors", "Lifetimes", "Trait objects"]),
        ("schools.example", "in Python", ["Dictionaries", "Reading a file", "List comprehensions", "Git basics"]),
        ("bread.example", "for sourdough", ["Pizza dough", "Feeding a starter", "Flour and hydration", "Proofing"]),
    ];
    let mut visits: Vec<_> = (1..=97).map(|day| read("github.example", "GitHub", day * 1440)).collect();
    for (site, field, topics) in subjects {
        for (n, angle) in (0..).zip(["explained", "by example", "for beginners", "pitfalls", "tips", "in depth"]) {
            let page =
                |(at, topic)| read(&format!("{site}/{n}-{at}"), &format!("{topic} {field}: {angle}"), 600 + 7000 * n);
            visits.extend(topics.iter().enumerate().map(page));
        }
    }
    visits
}

/// Each result's place in the engine's list, and the reasons that are given.
fn search(app: &App, query: &str, listed: &str) -> (Vec<usize>, Vec<String>) {
    let (view, listed) = (app.search_view(json!({ "query": query })), results(listed));
    let shown = view["pages"][0].as_array().unwrap();
    let place = |shown: &Value| {
        let url = shown["url"].as_str().unwrap().trim_end_matches('/');
        listed.iter().position(|result| result["url"] == url).unwrap()
    };
    (
        shown.iter().map(place).collect(),
        shown.iter().filter_map(|shown| shown["why"].as_str().map(String::from)).collect(),
    )
}

fn programmer(migrations: &'static str) -> (FakeEngine, User) {
    let engine = FakeEngine::start(move |request| match request.query.as_str() {
        _ if request.page > 1 => Vec::new(),
        "github" => results(GITHUB),
        "java hashmap" => results(HASHMAP),
        "pizza near me" => results(PIZZA),
        _ => results(migrations),
    });
    let user = User::new(&engine.config());
    user.import(&long_history());
    (engine, user)
}

#[test]
fn what_the_query_says_outranks_the_profile() {
    let (_engine, user) = programmer(MIGRATIONS);
    let app = user.serve();
    for (query, listed) in [("github", GITHUB), ("java hashmap", HASHMAP), ("pizza near me", PIZZA)] {
        assert_eq!(search(&app, query, listed), ((0..listed.lines().count()).collect(), Vec::new()), "{query}");
    }
}

#[test]
fn a_page_that_is_opened_often_comes_first_and_says_so() {
    let (_engine, user) = programmer(MIGRATIONS);
    user.import(
        &(1..=12).map(|day| read("guides.example/hashmap", "A guide to Java HashMap", day * 1440)).collect::<Vec<_>>(),
    );
    let (order, reasons) = search(&user.serve(), "java hashmap", HASHMAP);
    assert_eq!((order, reasons), (vec![2, 0, 1, 3, 4], vec!["You open this page often".into()]));
}

#[test]
fn after_five_django_pages_migrations_means_django() {
    for (listed, django) in [(MIGRATIONS, 4), (DATABASE_MIGRATIONS, 3)] {
        let (_engine, user) = programmer(listed);
        let app = user.serve();
        assert_ne!(search(&app, "migrations", listed).0[0], django);
        user.import(
            &(1..)
                .zip(DJANGO)
                .map(|(n, title)| read(&format!("tutorial.example/{n}"), title, 3 * n))
                .collect::<Vec<_>>(),
        );
        let (order, reasons) = search(&app, "migrations", listed);
        assert_eq!(order[0], django, "{order:?}");
        assert!(reasons[0].contains("Django") && reasons[0].ends_with("which you just read"), "{reasons:?}");
    }
}

#[test]
fn private_pages_lift_a_result_unnamed_and_the_click_on_it_is_private() {
    let (_engine, user) = programmer(MIGRATIONS);
    let hidden = |(n, title): (i64, &str)| {
        let mut visit = read(&format!("tutorial.example/{n}"), title, 3 * n);
        visit["private"] = true.into();
        visit
    };
    user.import(&(1..).zip(DJANGO).map(hidden).collect::<Vec<_>>());
    let app = user.serve();
    let view = app.search_view(json!({ "query": "migrations" }));
    let first = &view["pages"][0][0];
    assert_eq!((&first["url"], &first["why"]), (&results(MIGRATIONS)[4]["url"], &Value::Null));
    app.call("open_result", json!({ "id": view["id"], "url": first["url"] }));
    let visits = user.json_lines(&["export"]);
    assert_eq!(visits.iter().find(|visit| visit["url"] == first["url"]).unwrap()["private"], true);
}

#[test]
fn an_engine_that_answers_another_query_is_set_aside_and_named() {
    let (astray, sound) = (FakeEngine::start(|_| results(PIZZA)), FakeEngine::start(|_| results(HASHMAP)));
    let found = User::new(&(astray.config() + &sound.config())).serve().search("java hashmap");
    assert_eq!(column(&found["results"], "title"), column(&results(HASHMAP).into(), "title"));
    let [named] = &found["unresponsive_engines"].as_array().unwrap()[..] else { panic!("{found}") };
    assert!(named[1].as_str().unwrap().contains("nothing to do with the query"));
}
