"""What the near-copy search knows of language before it sees a benchmark."""

FUNCTION_WORDS = """
a about after all also am an and another any are as at b be because been before being both but by c can
could d did didnt do does doesnt dont e each either every for from had has have having he her here hers
herself hes him himself his how i if in into is isnt it its itself just many may me might much must my of
off on onto or our out over per s shall she shes should so some such t than that the their them themselves
then there these they this those to too up upon us very was we were what whats when where whether which
while who whom whose why will with would you your own owns possess possesses
bmatrix pmatrix vmatrix
的 了 是 在 和 与 及 之 而 或 吗 呢 着 这 那 个 也 就 都 被 把 其 么 什 哪
"""

# The frame of a question, of its choices or of a task, whatever the subject.
FRAME_WORDS = """
above accurate answer apply below best characteristic choice considered correct describe example except false
following given incorrect least likely most neither none not option question regarding statement true
calculate check compute determine express find function program python return value whether write
"""

# Numbers that are spelt out, and irregular forms.
SAME_AS = """
zero=0 one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12 thirteen=13
fourteen=14 fifteen=15 sixteen=16 seventeen=17 eighteen=18 nineteen=19 twenty=20 thirty=30 forty=40 fifty=50
sixty=60 seventy=70 eighty=80 ninety=90 hundred=100 thousand=1000 twice=2 double=2 thrice=3 triple=3 ate=eat
bought=buy brought=bring built=build came=come caught=catch children=child drove=drive feet=foot found=find
gave=give given=give goes=go got=get grew=grow held=hold kept=keep lost=lose made=make men=man paid=pay
ran=run sold=sell spent=spend taken=take took=take went=go women=woman won=win wrote=write written=write
一=1 二=2 两=2 三=3 四=4 五=5 六=6 七=7 八=8 九=9 十=10
"""

# Words that a rewording swaps for each other. The first of each group stands for all.
SYNONYMS = """
buy=purchase=acquire get=receive=obtain=gain make=create=produce=construct=build=prepare earn=earnings=income
start=begin=began=commence first=initial=initially=original=originally last=final need=require=necessary
want=wish=desire plan=intend=aim use=utilize=utilise=employ eat=consume total=overall=altogether=combined
remain=left=remainder=rest=leftover more=additional=extra less=fewer big=large=huge small=little=tiny
cost=price day=daily week=weekly month=monthly year=yearly=annual=annually hour=hourly time=duration=period
trip=journey house=home store=shop child=kid mother=mom father=dad bike=bicycle car=vehicle=automobile
movie=film student=pupil people=person=individual worker=employee company=firm=business=corporation
decide=opt=choose=chose=select give=provide=supply=offer show=demonstrate=indicate=reveal
contain=include=comprise=consist increase=rise=raise decrease=reduce=reduction=decline finish=complete
same=equal=identical=equivalent number=quantity=count=amount find=determine=calculate=compute next=subsequent
before=prior=previous=earlier now=currently=present main=primary=principal=chief
usually=typically=generally=normally=commonly correct=accurate=true wrong=incorrect=false happen=occur
kind=type=sort part=portion way=method=approach goal=purpose=objective cause=reason effect=impact
study=research call=name=term say=state=claim help=assist=aid keep=retain=maintain allow=permit try=attempt
collect=gather=accumulate fast=quick=rapid often=frequently job=work doctor=physician illness=disease
country=nation idea=concept=notion believe=think feature=characteristic=trait example=instance
change=alter=modify important=significant=crucial money=funds spend=expenditure=expense divide=split
like=enjoy leave=depart ratio=proportion speed=pace=velocity far=distance tall=height heavy=weigh=weight
percent=percentage old=age
"""

# Roughly the most frequent first.
COMMON_CHARACTERS = (
    "不有人我他中大来上国到说们为子你地出道时年得要下以生会自去过家学对可她里后小心多天能好然没日于起还发"
    "成事只作当想看文无开手用主行方又如前所本见经头面公同已老从动长知民样现分将外但身些高意进法此实回理美"
    "点月明种声全工己话儿者向情部正名定女问力机给等几很业最间新打便位因重走电第门相次东政海口使教西再平真"
    "听世气信北少关并内加化由却代军产入先山太水万市眼体别处总才场师书比住员笑性通目华报立马命张活难神数件"
    "安表原车白应路期叫死常提感金何更反合放做系计司利受光王果亲界今京务制解各任至清物台象记边共风战干接它"
    "许特觉望直服毛林题建南度统色字请交爱让认算论百吃义科怎元社术结功指思非流每青管夫连远资队跟带花快条院"
    "变联言权往展该领传近留红治决周保达办运武半候必城父强步完革深区即求品士转量空甚众技轻程告江语英基派满"
    "式李息写识极令黄德收脸钱党倒未持取设始版双历越史商千片容研像找友孩站广改议形委早房音火际则首单据导影"
    "失拿网香似斯专石若兵弟谁校读志飞观争究包组造落视济喜离虽坐集编宝谈府拉黑且随格尽剑讲布杀微怕母调局根"
    "曾准团段终乐切级克精官示冷域列项"
)

# The stems of English words in the order of GPT-2's vocabulary, which follows their frequency on the web.
COMMON_STEMS = """
re pro de not ex ab go int ne ad mor said man other lik dis year part tim no new get peopl work onli plai
first act back under most add again know need want see even use now mak look dif def right throug wai imp
sub down cal wel end long think own set show ob sai good start last stud count str point used sam gam inter
report stil world though tran tak going spec hand betwee ear agains high help find person great sign run
follow team system lead around govern car law read real suppor fact dai met dur char public prog war power
few differ stat head child sinc lif develo pas turn second disc someth month withou leg dist put quest never
level art thing effect cent allow feel result lot using big ask best number direct open post com seem week
far plac form told stand next let littl mark inform invest hard import test rest ful cas les list top hom
left better data attack build main includ intere keep clas smal plan percen camp pai proces progra nam
return mov group cap curren alwai woman old near fre design chang book kil awai abl countr const order
millio school health alread friend least tel talk until later view word cost enough giv larg win busine
clear expect kind mean past organ del perfor stori season claim within lin projec contro air monei fami bit
polic happen sit sur appear light water grow compan exampl for actual ever tax major often human job availa
record sing hour sex becom produc certai deal sid reason elect offici possib hold citi sever onc night don
bodi author proper seen cours event pot short pres doing protec questi severa fund meet unders lov comple
accoun young along accord yet member among emploi low presid acces known fight sent todai market bas strong
proble death social campai viol player succes presen partic tri sugges land local politi former clos acros
comb believ togeth indivi fac valu area writ kei anyth experi mind futur cut video net connec abov amount
anal fail specia black fir almost studi mis commun media food singl half quick issu els consid tru mes bad
simila charac typ entir histor liv discus self room fal idea sound someon object rather servic noth provid
parti exist hous behind howeve sum functi front seri below specif previo custom court whol treat probab
learn versio check doc super addres field feat common begin bring action attemp due step stop creat furthe
nation red resear break spac recent genera hit period everyt cult positi pick matter cannot init relati bar
ground securi concer whit watch wind mas pack outsid pain foot third eviden threat item repres signif simp
longer fil dom quit diffic text requir milita review subjec instea minut cod higher pag studen method polici
exec accept final respec damag total age gun port rat pretti target saw block walk risk began siz decisi
contin parent easi drug sens energi girl reques soon host materi moment especi rol log offic track heart bal
increa los becam prop dead http web insid wrong statem film music shar releas forwar stai origin card favor
sectio leav cel shoot anyon affect onlin abilit conten forc sel soft articl federa instal receiv sourc
seriou caus lat speak legal model exact regard pric leader deep contra potent link lower contac ill mother
averag perfec bui shot collec simpl indust pul round user rang privat except term bil enviro worth chanc spe
match struct respon enjoi via tool offer blood hop commen select impact boi felt imag preven involv eye led
candid earlie focu popula variou road heard improv father search profes knew billio cover vot hot civil
featur econom techno option train fast occur email oil goal decid travel mentio electi situat qualit tabl
staf additi box lack wid board dig slow path pen engin victim color networ dat extra capita comman fair
reach broad coupl screen prior approa rul financ visit docume conduc draw publis secret sexual standa arm
fel foreig regula usual demon dark intern rac hug town attent terror arrest fear extrem worker cros messag
pol answer carri hear natura dog trad multip sort global langua necess detail medica morn bank devic saf
assist battl paper growth cast wal moveme practi displa someti son avoid toward correc spend pleas one
immedi shown condit stuf announ descri door clean club alon load rout natur career latest weight consis
normal obviou star readi implem song middl rememb yourse demand treatm danger physic relat remain refer
choic althou applic myself societ poor print cool sav limit nic gas effort brain touch center comput stor
liber wif modern admini opport powerf titl beyond violen compar piec educat driv throw scen concep statu
died knowle slight fin fat perhap incom majori greate feed safeti uniqu gon counte send defens prison happi
trust weapon analys scienc figur softwa office cat stag enter despit movi voic region mount lai pressu
activi letter choos platfo quarte mayb gold patien truth charg rock credit straig click awar patter associ
styl summer arch mil realit park measur brothe cri cultur map coach journa fals sleep contai bed meant notic
favori purpos organi critic mist larger aim benefi vehicl chief wait adult overal speech femal error ahead
crim locati behavi rar ship activ green reflec firm birth agenci memori bigges basic band suspec spread
absolu impl destro temper length resour spot thousa drink thu colleg ensur appare religi minor primar peac
skin blu famili app resist hair eventu fit sal streng tour spok launch bottom script whatev mod agre initia
restri wonder burn nor sun cook mal climat fix alleg drop stream defaul rank stock pictur centur citize
expand hero wild updat crimin otherw basi recomm floor crowd centra dream downlo window unit tend predic
heavi footba transf theref missio diseas edit progre rais tick agreem server debat suppos larges jump owner
defend beat surfac harm shut challe statio intell hospit spirit voter smart circum opinio gain useful budget
comfor backgr enemi trial establ eat ris grand confer brief brand highes incide nuclea adjust earth draft
manage teach separa instan unles operat faith config tradit machin surrou push easier argume theori influe
commit wish reveal enforc soluti remov plant achiev advant negati driver execut assaul born reduc leagu join
die senior street camera wil id serv cold speci animal older teache prefer thread fresh doubt gues explai
attrac contex solid random depend defini cor ice brow scor neighb distri wors indepe sudden strate spel
graph labor kick smalle transp aspect non marria elemen dram massiv stick guard border copi digita task
detect cancer heat wood belief crisi expres degre freedo church catch button valid weak refere beauti daught
master equal reject witnes reform traffi batter agr variet confir purcha cash determ depart mer mix unlik
skil approp scal instru cert judg dollar debt commer discov output abus switch annual factor north injuri
insura repeat constr mental equipm chair proc murder sup input wealth locat clot propos babi earn exchan
pair identi mobil thank hundr trend electr bomb covera appeal finish flow delive rough partne corner husban
balanc radio combat fuel distan manag attend conver gender arriv failur minimu worst intend illega trip
packag justic farm novel capaci imposs minist confli south afford accus victor seek tight audien appoin
protes glas handl maximu sea bound mouth armi bug planet faster broken defin compet client crew editor hat
opposi refug flight apart shap worri introd diet stres honest tre exerci scient legisl survei rich mainta
magic fourth alcoho plu altern televi motor strik fold belong mort prepar ind rent advic appli odd manner
coal monito yard guid closer sport decad delai secur van column consul entri fram edg bigger row rid vision
wear award god param accide expens lock format soldie agent rapid tough commis warm king soul seat revolu
ring offens famou visual troubl prov expert librar fellow dri quiet pur unabl vast fish domest combin chemic
pool egg hurt conser advanc licens imagin hel surpri craft dial releva height listen capabl bright pit sweet
typica prospe sch forget suit corres flag adapt forth paymen spr plenti class beer panel plug estima volum
oppone shop fli bag aid attorn storag metal prompt ancien neithe manufa min ultima label meat giant interp
evil weathe symbol sol deck stood youth basica aircra existe desir flat sessio doctor writer brok motion
excell techni cloud creati strang fort extent rain sampl tact boot retail bond reacti resolu react approv
replac tack chain emerge automa corpor index shock cart storm essent univer marri numero revenu gather rub
unknow union browse sand somewh joint ast bul bos shift lie laugh obtain wir sight sad cup warn bird observ
zon channe refus strugg catego realiz employ thick troop confid empti sector excit remot moral dres carbon
solar audio anywhe blow proud squar proof sister reside split copyri sick househ fee perspe escap injur
occasi deni nut approx disapp instit drag nearbi guilti reward upper snow oursel dismis signal counci suffic
pin succ wav cycl aliv freque intent rail depth asset transi artist compon root assert regist senten databa
classi facili bear chapte latter admit lawyer menu rein nativ abando tank declar punish oppos hardwa coffe
hal portio trick desk remark mail consci renew consta tast buf effici flood conseq iron evolut fashio gift
suffer promis exces prim journe tini crash emotio island broadc cheap wast profil assum coast welcom harder
interf restau exc favour duti pitch extend medium magazi extern younge hidden phas plot exposu expans narrow
enabl precis chosen crazi virtua permis consum arrai reader creatu accura argu sought icon bonu smooth
attach highli unu topic dedica rap asid grant schedu libera divisi explor ideal plasti distin paragr tal
grown pip jail litera expos winter fewer domain penalt declin neck fraud tab talent villag acid west visibl
struck drawn defeat vent mistak sympto explan anymor plat them passio info paint honor smok fundam protei
newspa stretc cock hotel sugar milk equiva insert extens recogn vari infect shel brown someho indica hol
campu helpfu shield trigge tag bench east recove profit colon flash strict finger conclu haras territ layer
bunch chos bridg wag radica gang decent promot chest gear util counse reduct perman wak blind steel carefu
truck sharp afraid schem posses yield hid princi loud sin ston taught terrib stuck wheel bath nois northe
ticket alongs river cabl surviv inspir statis yellow urban variab thin gotten tail encour spin captur myth
extrac sorri vic habit void explic engag angri apartm estat counti gal stead driven basket stun alert hook
pilot trail routin breath impres fault outcom elsewh retir pound loan ratio invent dinner sustai incred
warran foreve povert laid filter valuab liquid atmosp blam fifth hack intens should tied destru tip legend
busi hang surger unifor crypt adopt entert smil ton forest hors compla academ fruit cloth stabl raw compli
relief chart modul salt somebo ros muscl consen rear provis conven auto stab editio pass guest armor inch
assign alter everyw fought scop aggres recip subsec southe behalf sequen withdr photog contes exit racial
sword inner protoc luck winner silver unusua crack tie provin priori branch founda judgme solv neutra reputa
smel bread geneti upgrad illnes patch but stupid chat wing parlia render advert sensit cream exclus tempor
mounta transa consol uncert plain dict contri dozen actor inject premiu narrat gras engine steal repli joi
violat usag permit thrown alien pac poison formal genuin proced champi encoun whenev clock borrow reli moon
vulner wester vessel discri subseq boat ordina petiti advent ignor depres eligib philos scenar absenc chairm
pump substa assess dynami stack gat submit relax bel disord rival dust anger juri airpor medici spark chicke
lowest mechan barrel static comic versu loop surf setup entitl shadow divid loss superi peak lying loyal
convic founde schola apprec guaran ocean tap loos logic proven hung blank repair shout fool circl vital
passwo promin deeper butter fur monste owners nul kis upset corrup hint begun soil mainte humani danc baseba
fallen bottl breast vetera entiti reliab thorou mask disast casual cabin framew scan ration graphi ingred
invit found bowl seed attitu mol suppli swim intera convin dish settle ethnic viru wherea pleasu acquir
durati calm folder welfar enhanc notion upload modifi heaven phras silenc demons grad bow flavor interv
divers revers quot screw pil wet salari mayor kitche threw sear fantas swing sheet spoken width hir fabric
lucki affair glad nos visito jok testim kernel overwh aged anxiet roof consti tackl seemin gen discou being
meal collap echo enormo compre farmer propor negoti legiti compen ye knif angl rend access drew signat byt
capabi chees coalit stolen holida overt remova teeth dying suspen march horror childh bon criter accomp
rescu pocket ben parame sho recal rural concre tir mood headqu disabl unexpe passag decrea annoi conspi
handfu dramat widesp inspec missil manual suck nod shirt eas scar stabil mirror weigh fictio stak easter
sham mous innoce buck underl settl strip dump gentl lift len gros arriva desert kne margin circui utilit
concen font amid entran arc reserv passen confus pregna gradua alarm dragon formul weakne brilli assemb
beach rush calcul bullet drama utter abroad musica equali burden ceremo elder manife resolv silent tower
keyboa psycho wider til flour wed qualif segmen deputi summar knock celebr slid clip captai legaci wound
pursu dual biolog math bia mic rocket certif tissu myster examin stem dialog chroni parall scanda phenom
retire dos scrol sauc landsc coin bold deem modera ought export drunk wis fatal custod acknow speake ladi
slot golden punch enact lifeti festiv magica impos immun lean ghost everyd equip orang spawn deserv minima
nervou resign deriv tear birthd spectr archit destin rep deligh overco hunt comedi belt elimin bind advoca
charit fleet animat curiou disput templa transl sak beneat percei eager suitab interi foreca ballot tent
cooper guidan annive restor burst insist lan percep satell infant tobacc flesh stir token limita explos prid
chocol interr amendm sour extrao orient garden satisf stomac holi thresh serial bother pink domina toxic
teleph endors ridicu prayer underg summon ric fled transm lesson incorr bacter snap wisdom priest span heal
inhere integr emb cav grac tortur isolat backup fle forgot wand meanin rifl chip priz mild anonym outrag
leathe broade iter simult urg outsta volunt sprai artifi compat unfair corn
"""
