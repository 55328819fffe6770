package classify

// manners lists the phrases that show how a thing is said: English first, then Spanish, Portuguese, French, German,
// Russian, Chinese and Japanese.
var manners = []entry{
	{Decree, `^(always|never); ^(you|we) (should|must) (always|never); (make sure|be sure) (you|to) (always|never); ^we (always|never|only use); ^(dont|do not) ever; from now on; going forward; ^as a rule
		in this (repo|repository|project|codebase); this (repo|project|codebase) uses
		^siempre; ^nunca; de ahora en adelante; ^sempre; daqui pra frente; désormais; ^niemals; ab (jetzt|sofort); ^всегда; ^никогда; впредь; 一律; ^以后; ^以後; ^今後は; 必ず`},
	{Memorise, `^remember (this|that|to|:|,|we|you|for); ^memori(z|s)e; (save|add|commit|put|store) (|this |that |it )(to|in) (|your )memory; ^note to self; for future (reference|sessions)
		^recuerda; ^lembre(|-se); ^retiens; ^souviens-toi; ^merk(|e) dir; ^запомни; ^记住; ^記住; ^请记住; ^請記住; 覚えておいて; 覚えといて`},
	{Standing, `^always; (should|must|to|we|you|i) always; always (use|run|make|keep|check|add|write|ask|be|do|create|update)
		from (now|here) on; (going|moving) forward; in (|the )future; next time; henceforth; at all times; as a rule
		(general|golden|hard|standing|new|house) rule; rule of thumb; ^rule :; in general; for future; every session
		future (sessions|reference|work|changes|prs|commits|tasks); as a habit; no exceptions; non-negotiable
		siempre; de ahora en adelante; a partir de (ahora|agora); la próxima vez; sempre; daqui (pra|para) frente; próxima vez
		toujours; désormais; dorénavant; à lavenir; prochaine fois; immer; ab (jetzt|sofort); künftig; zukünftig; in zukunft; grundsätzlich
		всегда; впредь; в дальнейшем; отныне; в следующий
		以后; 以後; 今后; 今後; 一律; 始终; 始終; 总是; 永远; 永遠; 下次; 统一; 統一; 务必; 務必; 常に; 必ず; 次から; 次回から; これからは; いつも`},
	{Never, `^never; (should|must|to|we|you|shall) never; (should|must) not ever; never (use|run|commit|push|edit|do|ever|add|write|delete|touch|be)
		(dont|not) ever; ever again; under no circumstances; forbidden; banned; prohibited; not allowed to; off limits; no-no
		nunca; jamás; jamais; prohibido; proibido; interdit; niemals; nie; verboten; никогда; запрещ*
		禁止; 严禁; 嚴禁; 绝不; 絕不; 绝对不; 絕對不; 千万; 不允许; 不允許; 絶対; 決して; 二度と`},
	{Whenever, `whenever; (each|every|any) time; everytime; anytime; when you; if you (add|change|touch|need|edit|modify|make|are|cant|dont)
		when (adding|writing|creating|changing|editing|making|working|committing|running|fixing|touching|using|in doubt|possible|unsure)
		(before|after) (you|each|every|any|making|committing|pushing|merging|opening|creating|editing|changing|finishing|saying)
		(before|after) (commit|push|a commit|a pr|the pr|running|adding|writing|starting|implementing|marking|claiming|calling)
		(on|for|with|in) (each|every) (change|commit|pr|push|release|task|feature|step|fix); where possible; wherever; without asking
		cada vez; antes de; después de; toda vez; depois de; chaque fois; avant de; après chaque; jedes mal; bevor du; vor (jedem|dem); nach jeder
		каждый раз; перед; после каждого; 每次; 每当; 提交前; 之前先; 改完; 毎回; たびに; する前に; ときは; 時は; 際は`},
	{Here, `(in|for|across) (this|our|the whole) (repo|repository|project|codebase|code base|monorepo|team)
		(this|our|the) (repo|repository|project|codebase|team) (uses|is|has|follows|requires|doesnt|does); the codebase; around here
		convention*; our (standard|standards|style|policy|process|workflow|way|pattern|patterns|rules|guidelines); house style; policy
		best practice(|s); standard practice; (project|repo)-wide; project wide; guidelines; principle(|s)
		este (repo|proyecto|repositorio|projeto); neste (repo|projeto|repositório); ce (projet|dépôt|repo); diesem (projekt|repo); bei uns
		этом (проекте|репо); у нас; 这个项目; 這個專案; 本项目; 项目中; 项目里; 仓库; 规范; 規範; 约定; このプロジェクト; このリポジトリ; 規約; 方針`},
	{Custom, `^we (use|only|always|never|prefer|follow|keep|dont use|do not use|dont do|dont allow|avoid|stick|squash|deploy|write|put|name)
		(we are|were|im|i am) (|not )using; i (only |always |never |)use; how we do; the way we
		(is|are) (|auto-|auto )generated; (is|are) (deprecated|legacy|managed by|vendored|read-only|handled by); source of truth; (is|are) only for
		usamos; utilizamos; on utilise; nous utilisons; wir (nutzen|verwenden|benutzen); (nutzen|verwenden) wir; используем
		我们用; 我们使用; 我們用; 我用的; 用的是; 使っている; 使っています; 自動生成; 自动生成`},
	{Prefer, `prefer*; favo(|u)r; id rather; i would rather; stick (to|with); ^follow; adhere; as much as possible; i like to; default to
		prefier*; prefir*; préf*; bevorzug*; lieber; предпочит*; 优先; 優先; 尽量; 盡量; 遵循; 遵守; なるべく; できるだけ`},
	{Prohibit, `^dont; ^do not; ^avoid; (to|should|we|lets) avoid; (should|must|lets) not; shouldnt; mustnt; no more; ^quit; refrain
		stop (using|adding|doing|making|creating|writing|running|asking|putting|trying|committing|pushing|guessing|hardcoding|mocking|skipping|editing|saying|changing|being)
		(you|we) (cant|cannot|dont|do not) (just|use|run|commit|push|edit); (i|we) (dont|do not) want; not supposed to; no need (to|for)
		^no (direct|default|raw|inline|new|hardcoded|magic|extra|force|manual|global|unnecessary|mocks|emojis|comments|fallbacks)
		no (uses|hagas|pongas|toques|edites|agregues|añadas); evit*; não (use|faça|coloque|edite|crie); évit*; nutilise; ne (fais|mets|touche|modifie)
		arrête; kein(|e|en); vermeid*; hör auf; не (используй|надо|нужно|делай|трогай|пиши|добавляй); нельзя; хватит
		不要; 别用; 別用; 别再; 不应该; 不應該; 不准; 避免; ないで; やめて; 使うな; しないこと; ダメ; だめ`},
	{Contrast, `instead; rather than; , not; , never; and not; not just; as opposed to; in place of
		en (vez|lugar) de; em vez de; ao invés; au lieu; plutôt; statt; anstatt; sondern; , nicht; вместо; а не; 而不是; 而非; 改用; ではなく; じゃなく; 代わりに`},
	{Must, `should; must; (has|have|needs|need) to be; make sure; ensure; be sure; required; mandatory; supposed to; you (need|have) to; important
		debe*; tienes que; hay que; asegúrate; deve(|m); precisa; tem que; doit; doivent; il faut; muss; müssen; musst; soll(|en|te)
		долж*; нужно; надо; обязательно; 必须; 必須; 应该; 應該; 需要; 确保; 確保; 都要; べき; ように; すること`},
	{Universal, `every; everywhere; anywhere; nowhere; ^all; ^any; ^each; ^only; throughout; (as|if) (|at all )possible; (all|any) (new|code|tests|files|commits|changes|prs|functions); ever; consistent*
		todos; todas; cada; tous; toutes; chaque; partout; alle; jede(|r|s|n); überall; все; везде; кажд*; 所有; 全部; 任何; すべて; 全て`},
	{Use, `^use; ^only use; (should|must|to|we|you) use; ^keep; ^prefer; ^stick; ^reuse; ^follow; ^name; ^go through
		^usa; ^utiliza; ^utilise; ^nutze; ^verwende; ^benutze; используй; ^用; ^使用; ^请用; ^請用; ^请使用; 使って; 使う`},
	{Remember, `^remember; (to|you|should|always) remember; keep in mind; bear in mind; (dont|do not|never) forget; memori(z|s)e; ^note that
		(to|in|into) (|your )memory; for the record; make a note; take note; note to self; lesson
		recuerda; no olvides; lembre*; não esqueça; souviens-toi; retiens; noublie; merk(|e) dir; denk (dran|daran); vergiss nicht
		запомни; помни; не забывай; 记住; 記住; 记得; 記得; 别忘; 不要忘; 覚えて; 忘れないで; 忘れずに`},
	{Reminder, `(you|u) (forgot|missed|didnt|did not|havent|skipped|never|ignored|left); forgot to; (did|have) (you|u) (|also |even |actually )(run|update|updated|add|check|test|read|verify|bump)
		(also|still) need(|s) (to|updating); needs updating; what about the; (update|bump) the; as well; ^also (update|add|run)
		olvidaste; esqueceu; faltou; oublié; vergessen; забыл; 忘了; 还需要; 還需要; 也要; 还要; 漏了; 忘れて`},
	{Habit, `you (keep|always|constantly|continue to|tend to); i (|already |just |have )(told|asked) you; ive (told|said|asked); (as|like) i said; i said
		how many times; (second|third|fourth|last) time; once again; yet again; ^again; same mistake(|s); we (agreed|discussed|talked about|decided); keep telling
		otra vez; ya te dije; de novo; já (falei|disse); encore une fois; déjà dit; schon wieder; schon gesagt; опять; снова; я же
		说过; 說過; 又来; 你又; 多少次; 何度も; 言った; 前にも`},
	{Challenge, `why (did|do|are|would|didnt|dont|arent|have|were) (you|u); why (are|do|did|would) we; why not; who (told|asked|said); what are you doing
		(didnt|did not|never) (ask|say|tell); (you|u) (just|used|added|created|changed|removed|deleted|made|put|wrote|broke|committed|pushed); (are you|youre) (using|doing|not)
		por qué; por que; pourquoi; warum; wieso; зачем; почему; 为什么; 為什麼; 为啥; 你怎么; なぜ; なんで; どうして; 勝手に`},
	{Dislike, `(dont|do not) (|really )like; i hate; not a fan; ugly; hacky; messy; gross; overkill; too (much|many|long|complex|complicated|verbose|big|small)
		unnecessary; useless; pointless; confusing; weird; strange; odd; annoying; terrible; awful; horrible; worse; not (good|great|ideal|acceptable); bad
		no me gusta; não gosto; naime pas; gefällt mir nicht; не нравится; 不喜欢; 不喜歡; 不好; 太丑; 奇怪; 微妙; おかしい`},
	{Reason, `because; otherwise; so that; since; thats why; or else; porque; parce; sinon; weil; sonst; потому; иначе; 因为; 因為; 否则; ので`},
	{ForNow, `for now; (right|just) now; yet; this time; for the moment; at the moment; for this (one|task|pr|change|step|fix|case|feature|issue|session)
		in this (case|pr|step|session|instance); today; tonight; temporar*; later; this once; ^now; at this (point|stage); until i; anything else
		(dont|do not) (implement|code|start|worry|bother|change anything|make any changes|do anything|write code|write any code|fix anything|run anything); never mind; nevermind
		por ahora; todavía; esta vez; por enquanto; pour linstant; cette fois; erstmal; vorerst; noch nicht; diesmal; пока; сейчас
		暂时; 暫時; 再说; 再說; 先不; 先别; 这次; 這次; 现在; 現在; 今回; とりあえず; 一旦; 今は`},
	{Deny, `^no ,; ^no (i|no|the|that|thats|it|its|we|you|not|dont|just|this|use); ^nope; ^nah; ^not; ^wait; ^stop (,|!|it|that|this); ^hold on; ^hang on; wrong; incorrect
		not (what|right|correct|quite|true|that|the); i mean(|t); misunderst*; ^actually; mistake; ^but; however; though
		^não; ^non; ^nein; ^нет; falsch; incorrecto; errado; faux; неправильно; не так; не то; 不对; 不對; 不是; 错了; 錯了; 但是; 可是; 我的意思; 違う; 違い; いや; 間違`},
	{Undo, `revert*; undo; roll back; rollback; go back; (put|change|bring) (it|that|them) back; restore; start over; redo; get rid of; remove (that|it|this)
		revierte; deshaz; desfaz; reverte; annule; rückgängig; откати; верни; 撤销; 回退; 还原; 還原; 恢复; 改回; 戻して; やり直`},
	{Failure, `(doesnt|does not|didnt|did not|dont|wont) (work|seem|show|load|appear|help|change|match|look|fix|run|open|render); fail*; error*; broke*; crash*
		(not|isnt|arent) (working|showing|loading|fixed|visible|displayed|there|being|getting|updating); (dont|do not|cant|cannot) (see|find|get); bug; stuck
		nothing (happens|happened|changed); no (change|effect|difference|luck); missing; gone; disappear*; exception; traceback; hangs; empty; blank; regression
		no funciona; falla; não funciona; erro; marche pas; fonctionne pas; erreur; funktioniert nicht; fehler; не работает; ошибк*
		报错; 報錯; 错误; 錯誤; 失败; 失敗; 不行; 无法; 無法; 没有; 沒有; 问题; 問題; エラー; 動かない; できない; されない; ません`},
	{Still, `still; again; same (error|issue|problem|thing|result); anymore; no longer; persists; keeps; now (it|its|the|i get|im getting|there)
		sigue; ainda; continua; encore; immer noch; всё ещё; все еще; 还是; 還是; 依然; 依旧; 仍然; まだ; 相変わらず`},
	{Doubt, `are (you|we) sure; i thought; ^(isnt|arent|shouldnt|wouldnt|doesnt|didnt|wasnt); (cant|dont) we; (dont|do not) (think|understand|get); ^why
		, (right|no) ?; really ?; ^(hm|hmm|hmmm|huh|uh|uhh|um|umm); makes no sense; make sense; seems; confused; expected; should (be|have)
		seguro; tem certeza; sicher; уверен; 确定; 確定; 本当に`},
	{Anger, `fuck*; shit*; wtf; ffs; omg; omfg; damn*; crap; stupid; idiot*; dumb; ugh; argh; dude; bro; come on; seriously; the hell; jesus; ! !; ? ?; ? !
		joder; mierda; porra; merda; putain; merde; scheiß*; verdammt; блин; бля*; 妈的; 卧槽; ふざけ`},
	{Approve, `^(yes|yep|yeah|yup|sure|ok|okay|great|nice|good|perfect|cool|awesome|excellent|done); thank*; thx; lgtm; (looks|sounds) (good|great)
		go ahead; proceed; continue; approved; (it|that|they) (works|worked|passes|pass); works now; all good; no (worries|problem|rush); agreed
		gracias; perfecto; obrigad*; merci; parfait; danke; спасибо; отлично; 好的; 很好; 谢谢; 謝謝; 继续; 繼續; 可以了; ありがとう; 続けて; はい`},
	{Request, `^(add|create|implement|build|make a|write a|generate|fix|investigate|review|analyze|analyse|explain|show|find|look|research|plan|design|draft|give|list|help|tell|summarize|start|restart|stop the)
		(can|could) (you|we); (id|i would) like; i (want|need) (a|to|an); ^lets; help me
		^(añade|agrega|crea|adicione|crie|ajoute|crée|füge|erstelle); добавь; сделай; 帮我; 幫我; 添加; 实现; 實作; 追加して; 実装して; 作って`},
	{Question, `?; ^(what|whats|how|which|where|who); ^(is|are|does|do|will|would|should) (it|this|that|there|we|i|the); 吗; 嗎; 什么; 什麼; 如何; ですか; ますか`},
	{Hedge, `maybe; perhaps; probably; might; i (think|guess|wonder|feel); not sure; (what|how) about; what if; consider
		quizás; talvez; peut-être; vielleicht; может; 可能; 也许; 或许; かも`},
	{Pointing, `^(it|its|this|that|thats|these|those); (this|that|the other|the first|the second) one; (do|fix|change|remove|delete|use|keep|make|touch|run) (it|that|this|them|those)
		above; below; option; (line|step|phase|item|task|issue|pr|finding) <number>; screenshot; heres; here is; the following`},
	{Speaker, `i; im; ive; id; me; my; 我; 私; я; ich; je; yo; eu`},
	{Listener, `you; u; your; youre; youve; yourself; 你; tu; du; ты; você`},
	{Team, `our; we (should|must|need to|want|dont want|do not want|dont|do not|only|shouldnt); ^lets (not|keep|avoid|stick|follow|use|make sure|stay); can we (use|stick|keep|follow|avoid|not)`},
	{Record, `^(add|update|put|note|document|write|record|save|extend|mention|capture|log); (you|we|to|should) (add|update|put|note|document|write|record|save|extend|mention)
		so (|that )(you|we|it|this) (dont|wont|never|always|remember|know|doesnt); happen(|s) again; 写进; 写入; 寫進; 记录; 記錄; 更新; 追記; 記載`},
	{Order, `^(run|commit|push|check|read|test|verify|ask|branch|bump|switch|pull|rebase|include|leave|stay|work|look at|reference|squash|split)`},
	{Past, `was; were; did; got; had; ran; tried; saw; noticed; happened; i (just|have); used to`},
}
