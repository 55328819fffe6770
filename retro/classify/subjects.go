package classify

// subjects lists the words that show what a sentence is about, in the same languages as manners.
var subjects = []entry{
	{RuleFile, `<rules>; (claude|agents) md; claudemd; cursorrules; (cursor|project|agent|workspace) rule(|s); (a|your) rule; rules file; your (rules|memory|instructions|guidelines)
		(to|in) memory; (copilot|agent|repo|project|custom) instructions; guidance; steering
		regla*; regra*; règle*; regel(|n); правил*; 规则; 規則; ルール`},
	{Agent, `skill(|s); subagent*; sub-agent*; sub agent(|s); delegat*; mcp; lsp; slash command(|s); (a|the) hook; plan mode; your (tool|tools|context|browser); web search
		the (workflow|process); our (workflow|process); in parallel; 技能; 子代理; スキル; サブエージェント`},
	{Branching, `(to|on|into|from|off|not|against) (main|master|develop|trunk); (main|master) directly; (feature|new|separate|own|its own|dedicated) branch; worktree(|s); branch (off|from|name|names)
		force push(|es|ing); force-push*; stash*; 主分支; 新分支`},
	{History, `commit (message|messages|title|titles|subject|body|format); (pr|pull request) (title|titles|description|descriptions|body|template); co-author*; attribution; conventional
		(atomic|separate|small|individual|logical) commits; (each|every|per|one) commit; bump*; semver; changeset(|s); 提交信息; コミットメッセージ`},
	{Verify, `locally; run (|the |all |all the )(tests|test|lint|linter|checks|build|formatter|typecheck); (test|verify|check|run) it (|out )yourself; tests (pass|should|must)
		(write|add|with|need|needs) (|unit |integration )tests; tdd; test first; before (pushing|push|committing|commit|merging); 跑测试; 跑測試`},
	{Reuse, `duplicat*; dry; reuse*; re-use; reinvent*; reimplement*; copy-past*; copy paste(|d); copied; repeating; redundant; existing; already (have|has|exists|a); there(s| is) already
		same (code|logic|pattern|way|style|approach); (like|as) the other(|s); (single|one) (source|place|way); shared; consistent with; 复用; 重复; 重複; 现有; 現有; 已有; 既存`},
	{Wording, `comments; docstring*; jsdoc; naming; names; camelcase; pascalcase; snake case; kebab-case; lowercase; prefix*; suffix*; spelling; english; abbreviations; emoji*; em dash(|es); terminology
		comentario*; comentário*; commentaire*; kommentar*; комментар*; 注释; 註解; 命名; 英文; コメント; 英語`},
	{Shortcut, `hardcod*; hard-cod*; hard (code|coded|coding); magic (number|numbers|strings|values); fallback(|s); workaround(|s); hack(|s|y); shim(|s); band-aid; shortcut(|s); cheat*
		bypass*; skip(|ping) (|the )(test|tests|hooks|checks); suppress*; silenc*; swallow*; mocking; mocks; stubbing; stubs; rely on; root cause; properly; over-engineer*; overengineer*
		хардкод*; 硬编码; 写死; 寫死; ハードコード`},
	{Git, `git; gh; commit*; push*; branch*; master; pr; prs; pull request(|s); rebas*; squash*; amend*
		merge; merging; gitignore; release(|s); version(|s)
		rama; branche; коммит*; пуш*; ветк*; 提交; 分支; 推送; コミット; ブランチ; プッシュ`},
	{Checks, `test*; lint*; typecheck*; type check(|s|ing); formatter; formatting; fmt; ci; e2e; tdd; coverage; mock*; stub*; fixture*; assert*; verif*
		pre-commit; the build; snapshots; flaky; warnings; regression; prueba*; тест*; линт*; 测试; 測試; 验证; テスト; リント`},
	{Tool, `npm; pnpm; yarn; bun; bunx; npx; deno; node; nvm; pip; pipx; uv; uvx; poetry; conda; venv; virtualenv; python; pytest; ruff; mypy; black; tox
		cargo; clippy; gofmt; golangci-lint; gradle*; maven; mvn; dotnet; composer; bundler; rubocop; rspec; rails; mix; cmake; bazel; xcodebuild
		makefile; justfile; taskfile; mise; nix; brew; docker*; podman; kubectl; helm; terraform; eslint; prettier; biome; tsc; jest; vitest; playwright; cypress
		make (test|lint|build|clean|check|target); go (test|vet|build|run|generate); turbo; prisma; alembic; curl; sed; awk; grep; rg; ripgrep; jq; cat; sudo
		tool; script(|s); command(|s); terminal; shell; bash; package manager; dev server; container; dependenc*; librar*; migration*; <flag>; env
		comand*; commande*; befehl*; команд*; скрипт*; 命令; 指令; 脚本; 依赖; コマンド; スクリプト`},
	{Practice, `^(always|never) (use|run|log|import|call|edit|write|store|validate|expose|print|throw|catch|wrap|mutate|modify|deploy|install|document|query|escape|sanitize|encrypt)`},
	{Craft, `(a|code|inline) comment; indent*; tabs; semicolons; constants; enums; import(|s); exports; (default|named) export; re-export*; reexport*; barrel; types
		type (hints|annotations|safety); typing; casts; casting; as any; unwrap; panic(|s); exceptions; logger; logging; println; print statements; backward(|s); legacy
		deprecated; dead code; boilerplate; todos; abstraction*; idiomatic; pattern(|s); helper(|s); globals; inline; architectur*; error handling; utc; floats; raw sql
		orm; design (system|tokens); tailwind; i18n; interfaces; functions; variables; classes; assertions; business logic; the code; code style; framework; 类型; 风格; 代码; 程式碼`},
	{Layout, `folder(|s); director(y|ies); dir; (repo|project|the) root; belong(|s); (live|lives|go|goes) (in|under); next to; colocat*; separate file(|s); own file; layer(|s)
		(new|temp|temporary|scratch|generated|markdown|test) files; carpeta; pasta; dossier; ordner; папк*; 目录; 目錄; 文件夹; ディレクトリ; フォルダ`},
	{Docs, `docs; documentation; readme; changelog; <doc>; release notes; adr; translations; documentaci*; documentaç*; doku*; документац*; 文档; 文檔; ドキュメント`},
	{Conduct, `ask (me|first|before|for); without (asking|my|checking|permission|approval|reading|testing|running); permission; approval; check with me; wait for (me|my)
		unless (i|asked|told|explicitly); (guess|guessing|assume|assuming|assumptions); hallucinat*; make (things|stuff) up; yourself; on your own; autonomous*
		scope; unrelated; one at a time; step by step; minimal; skip*; by hand; manually; directly
		read the (docs|code|file|whole|documentation); claim*; in the background; pregunta*; pergunt*; demande*; nachfrag*; спрашивай; вручную
		a mano; à la main; von hand; 擅自; 先问; 手动; 手動; 直接; 不要猜; 確認して; 許可; 推測`},
	{Safety, `secret(|s); credentials; api key(|s); passwords; prod; production; staging; rm; force; destructive; wipe; drop the; real data; lockfile; lock file
		producción; produção; секрет*; 密钥; 生产; 本番`},
	{Tone, `(your|keep|short|shorter|long) (answers|replies|responses|explanations|summaries); ^(be|be more|be less|more|less|too) (concise|brief|terse|verbose); wordy; apolog*; flatter*; sycophan*; preamble; jargon; plain (english|language|words)
		(answer|reply|respond|speak|talk|explain) (|to me |me |only |always )in; (talk|speak) (to me|english|german|spanish|french); call me; absolutely right; wall(|s) of text; tone
		respuestas; respóndeme; háblame; responde en; respostas; respond(a|e) (em|sempre|siempre); fale; réponds*; réponses; parle-moi; antworte*; sprich; отвечай; ответы; по-русски
		用中文; 说中文; 說中文; 中文回; 繁體中文; 回答; 回复我; 回覆; 日本語で; 簡潔に; 敬語; 返答`},
	{Machine, `(my|this) (machine|laptop|mac|macbook|computer|pc|box|system|environment|setup|shell|desktop|vm|sandbox); (im|i am|we are|were) on (|a )(windows|mac|macos|linux|wsl|nixos|arch|ubuntu)
		powershell; wsl; (not|isnt) installed; this is windows
		mi (máquina|equipo|portátil); minha máquina; ma machine; meinem (rechner|laptop); моей машине; 我的电脑; 我的電腦; 本机; 我本地; この環境; このマシン; 私の環境`},
	{Product, `button*; page(|s); screen(|s); modal; dialog; popup; dropdown; menu; sidebar; navbar; header; footer; tab; panel; card(|s); icon(|s); tooltip; banner; toast
		colo(r|rs|ur|urs); font; border; padding; margin; width; height; align*; center*; animation*; scroll*; hover*; click*; drag*; tap; ui; ux; layout; theme
		user(|s); customer(|s); player(|s); visitor(|s); admin(|s); the app; the game; the site; dashboard; chart*; graph; column(|s); row(|s); form; field; label; image(|s); video
		display*; show(|s|n); visible; hidden; appear*; render*; select*; login; sign in; notification*; email(|s); cart; checkout; search; filter*; sort*; feature
		botón; botão; bouton; página; pantalla; tela; usuario*; usuário*; utilisateur*; seite; nutzer; кнопк*; страниц*; пользовател*
		按钮; 按鈕; 页面; 頁面; 用户; 使用者; 显示; 顯示; 点击; 點擊; 颜色; 样式; 图片; 圖片; ボタン; 画面; 表示; ユーザー`},
}
