<board>
<line n="0" cells="....84..."/>
<line n="1" cells=".5..31.68"/>
<line n="2" cells="...2....3"/>
<line n="3" cells="51......."/>
<line n="4" cells=".......7."/>
<line n="5" cells=".86...53."/>
<line n="6" cells=".6.7..14."/>
<line n="7" cells="7...5...."/>
<line n="8" cells=".34......"/>
</board>
