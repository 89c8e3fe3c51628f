<sudoku>
<cell row="1" col="5">8</cell>
<cell row="1" col="6">4</cell>
<cell row="2" col="2">5</cell>
<cell row="2" col="5">3</cell>
<cell row="2" col="6">1</cell>
<cell row="2" col="8">6</cell>
<cell row="2" col="9">8</cell>
<cell row="3" col="4">2</cell>
<cell row="3" col="9">3</cell>
<cell row="4" col="1">5</cell>
<cell row="4" col="2">1</cell>
<cell row="5" col="8">7</cell>
<cell row="6" col="2">8</cell>
<cell row="6" col="3">6</cell>
<cell row="6" col="7">5</cell>
<cell row="6" col="8">3</cell>
<cell row="7" col="2">6</cell>
<cell row="7" col="4">7</cell>
<cell row="7" col="7">1</cell>
<cell row="7" col="8">4</cell>
<cell row="8" col="1">7</cell>
<cell row="8" col="5">5</cell>
<cell row="9" col="2">3</cell>
<cell row="9" col="3">4</cell>
</sudoku>
