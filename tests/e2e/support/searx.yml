# Debian's searx on loopback, with engines for the web, images and news. Fill in @PORT@ and @UPSTREAM@, the server
# behind them, then run `SEARX_SETTINGS_PATH=this.yml searx-run`. Nothing here reaches outside.
general: { debug: false, instance_name: searx }
brand: { git_url: "", git_branch: "", issue_url: "", docs_url: "", public_instances: "", wiki_url: "", twitter_url: "" }
search: { safe_search: 0, autocomplete: "", default_lang: "", ban_time_on_fail: 0, max_ban_time_on_fail: 0 }
server: { port: @PORT@, bind_address: 127.0.0.1, secret_key: test, base_url: false, http_protocol_version: "1.1" }
ui:
  static_path: /usr/share/python3-searx/static
  templates_path: /usr/share/python3-searx/templates
  default_theme: oscar
  default_locale: ""
outgoing: { request_timeout: 60.0 }
locales: { en: English }
doi_resolvers: { none: "http://127.0.0.1/" }
default_doi_resolver: none
engines:
  - name: upstream
    shortcut: up
    engine: json_engine
    enable_http: true
    paging: true
    search_url: "@UPSTREAM@/search?q={query}&pageno={pageno}"
    results_query: results
    url_query: url
    title_query: title
    content_query: content
  - &pictured
    name: images
    shortcut: im
    categories: images
    search_url: "@UPSTREAM@/images?q={query}"
    engine: xpath
    enable_http: true
    results_xpath: //p
    url_xpath: ./a/@href
    title_xpath: ./a
    content_xpath: ./a
    thumbnail_xpath: ./img/@src
  - { <<: *pictured, name: news, shortcut: ne, categories: news, search_url: "@UPSTREAM@/news?q={query}" }
